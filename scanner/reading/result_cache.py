"""Remembers the results of the files that a worker read last, so a copy is not searched again."""

from collections import Counter, OrderedDict
from typing import NamedTuple

from extractors import FORMATS_NOT_BY_CONTENT_ALONE
from scanner.reading.checksum import CACHED_BYTES
from scanner.reading.jobs import OTHER_LIMITS, Result

CAPACITY = 20_000  # facts, at about 400 bytes each
FACTS_FOR_A_FILE = 4  # the room that a result takes besides its facts
KEY_BYTES_FOR_A_FACT = 400


class FileSignature(NamedTuple):
    """Holds what is known of a file before it is read. A copy has the same signature."""

    size: int
    ending: str
    ocr: bool


class ResultCache:
    """Keeps the results of files' contents, without their names, by signature and checksum."""

    def __init__(self) -> None:
        self._results: OrderedDict[tuple[FileSignature, str], Result] = OrderedDict()
        self._alike = Counter[FileSignature]()
        self._room = 0

    def __contains__(self, signature: FileSignature) -> bool:
        return signature in self._alike

    def get(self, signature: FileSignature, checksum: str) -> Result | None:
        return self._results.get((signature, checksum))

    def remember(self, signature: FileSignature, result: Result) -> None:
        if not (result.checksum and _is_worth_remembering(signature, result)):
            return
        if (signature, result.checksum) not in self._results:
            self._results[signature, result.checksum] = result
            self._alike[signature] += 1
            self._room += _room_for(result)
        self._results.move_to_end((signature, result.checksum))
        while self._room > CAPACITY:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        (signature, _), result = self._results.popitem(last=False)
        self._room -= _room_for(result)
        self._alike[signature] -= 1
        if not self._alike[signature]:
            del self._alike[signature]


def _room_for(result: Result) -> int:
    key_bytes = sum(map(len, result.keys.batches))
    return FACTS_FOR_A_FILE + len(result.facts) + key_bytes // KEY_BYTES_FOR_A_FACT


def _is_worth_remembering(signature: FileSignature, result: Result) -> bool:
    """Tell whether text was read, and another file with these bytes would give the same."""
    return (
        signature.size <= CACHED_BYTES  # a larger one that is no copy would be fetched twice
        and _room_for(result) <= CAPACITY
        and result.digest is not None
        and OTHER_LIMITS not in result.waits_for
        and result.format not in FORMATS_NOT_BY_CONTENT_ALONE
    )
