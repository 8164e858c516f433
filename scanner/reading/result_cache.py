"""A drive is full of copies, so a worker remembers what it found in the files that it read last."""

from collections import Counter, OrderedDict
from typing import NamedTuple

from extractors import FORMATS_NOT_BY_CONTENT_ALONE
from scanner.reading.content import CACHED_BYTES
from scanner.reading.jobs import OTHER_LIMITS, Result

CAPACITY = 20_000  # facts, at about 400 bytes each
FACTS_FOR_A_FILE = 4  # the room that a result takes besides its facts
KEY_BYTES_FOR_A_FACT = 400


class Looks(NamedTuple):
    """What can be told of a file without reading. Only one that looks the same may be a copy."""

    size: int
    ending: str
    ocr: bool


class Originals:
    """The results of files, without what is in their names, by their looks and checksums."""

    def __init__(self) -> None:
        self._results: OrderedDict[tuple[Looks, str], Result] = OrderedDict()
        self._alike = Counter[Looks]()
        self._room = 0

    def __contains__(self, looks: Looks) -> bool:
        return looks in self._alike

    def get(self, looks: Looks, checksum: str) -> Result | None:
        return self._results.get((looks, checksum))

    def remember(self, looks: Looks, result: Result) -> None:
        if not (result.checksum and _is_worth_remembering(looks, result)):
            return
        if (looks, result.checksum) not in self._results:
            self._results[looks, result.checksum] = result
            self._alike[looks] += 1
            self._room += _room_for(result)
        self._results.move_to_end((looks, result.checksum))
        while self._room > CAPACITY:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        (looks, _), result = self._results.popitem(last=False)
        self._room -= _room_for(result)
        self._alike[looks] -= 1
        if not self._alike[looks]:
            del self._alike[looks]


def _room_for(result: Result) -> int:
    key_bytes = sum(map(len, result.keys.batches))
    return FACTS_FOR_A_FILE + len(result.facts) + key_bytes // KEY_BYTES_FOR_A_FACT


def _is_worth_remembering(looks: Looks, result: Result) -> bool:
    """Whether text was read, and another file with these bytes would give the same."""
    return (
        looks.size <= CACHED_BYTES  # a larger one that is no copy would be fetched twice
        and _room_for(result) <= CAPACITY
        and result.digest is not None
        and OTHER_LIMITS not in result.waits_for
        and result.format not in FORMATS_NOT_BY_CONTENT_ALONE
    )
