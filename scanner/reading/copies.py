"""A drive is full of copies, so a worker remembers what it found in the files that it read last."""

from collections import OrderedDict
from typing import NamedTuple

from extractors import FORMATS_NOT_BY_CONTENT_ALONE
from scanner.workers.jobs import OTHER_LIMITS, Result

LARGEST_COPY = 16 * 2**20  # bytes; a file is read a second time, to hash it
CAPACITY = 20_000  # facts, at about 400 bytes each
FACTS_FOR_A_FILE = 4  # the room that a result takes besides its facts
KEY_BYTES_FOR_A_FACT = 400


class Looks(NamedTuple):
    """What can be told of a file at little cost. Only one that looks the same may be a copy."""

    size: int
    sample: str
    ending: str
    ocr: bool


class Original(NamedTuple):
    checksum: str  # of all its bytes
    result: Result  # without what is in its name

    @property
    def room(self) -> int:
        key_bytes = sum(map(len, self.result.keys.batches))
        return FACTS_FOR_A_FILE + len(self.result.facts) + key_bytes // KEY_BYTES_FOR_A_FACT


class Originals:
    def __init__(self) -> None:
        self._originals: OrderedDict[Looks, Original] = OrderedDict()
        self._room = 0

    def take(self, looks: Looks) -> Original | None:
        original = self._originals.pop(looks, None)
        self._room -= original.room if original else 0
        return original

    def put(self, looks: Looks, original: Original) -> None:
        if original.room <= CAPACITY:
            self._originals[looks] = original
            self._room += original.room
        while self._room > CAPACITY:
            self.take(next(iter(self._originals)))


def is_worth_remembering(looks: Looks, result: Result) -> bool:
    """Whether text was read, and another file with these bytes would give the same."""
    return (
        looks.size <= LARGEST_COPY
        and result.digest is not None
        and OTHER_LIMITS not in result.waits_for
        and result.format not in FORMATS_NOT_BY_CONTENT_ALONE
    )
