"""File to result. Every way of scanning calls `read_file`."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from dbs.index.records import Fact
from extractors import Block, Gap, Status, extract
from matchers.detector import Detector, Reading
from scanner.facts import MOST_VALUES_OF_A_SORT, Tally
from scanner.keys import Key
from scanner.locations import describer, located

Observer = Callable[[Reading[Block]], None]
OVERFLOW = f"read in full, but only {MOST_VALUES_OF_A_SORT:,} values of each kind are listed"


@dataclass(frozen=True)
class Result:
    status: Status
    reason: str | None = None
    format: str | None = None
    language: str | None = None
    facts: list[Fact] = field(default_factory=list)
    digest: str | None = None  # a keyed hash of the text; None if it was not read
    is_passing: bool = False  # a failure that may be gone next time


@dataclass
class Coverage:
    """Watches extraction go by, and notes how much of the file was read."""

    has_text: bool = False
    gap: Gap | None = None

    def blocks(self, items: Iterable[Block | Gap]) -> Iterator[Block]:
        for item in items:
            if isinstance(item, Gap):
                self.gap = self.gap or item
            else:
                self.has_text = self.has_text or bool(item.text.strip())
                yield item

    @property
    def status(self) -> Status:
        if self.gap:
            return Status.PARTIAL if self.has_text else self.gap.status
        return Status.SCANNED if self.has_text else Status.EMPTY


def read_file(path: Path, detector: Detector, key: Key, observe: Observer | None = None) -> Result:
    """Whatever is wrong with the file ends up in the result's status."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return Result(Status.UNSUPPORTED, "not a regular file")
        with path.open("rb") as file:
            extraction = extract(file, path.name)
            return _read(extraction.format, extraction.items, detector, key, observe)
    except OSError as error:
        return passing_failure(f"cannot be read: {os.strerror(error.errno or 0)}")
    except MemoryError:
        return passing_failure("not enough memory")


def passing_failure(reason: str) -> Result:
    return Result(Status.FAILED, reason, is_passing=True)


def _read(
    format: str,
    items: Iterable[Block | Gap],
    detector: Detector,
    key: Key,
    observe: Observer | None,
) -> Result:
    coverage, tally, digest, describe = Coverage(), Tally(key), key.hasher(), describer(detector)
    language = None
    for reading in detector.read(coverage.blocks(items)):
        entities = list(located(reading, describe))
        for entity in entities:
            tally.add(entity)
        for block in reading.window.passages:
            digest.update(block.text.encode())
        if observe:
            observe(replace(reading, entities=entities))
        language = reading.language
    status, gap = coverage.status, coverage.gap
    reason = gap.reason if gap else OVERFLOW if tally.overflowed else None
    if gap and not coverage.has_text:
        return Result(status, reason, format)
    return Result(status, reason, format, language, tally.facts(), digest.hexdigest())
