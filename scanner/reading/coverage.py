"""Notes how much of a file was read, and ends the reading when its time is up."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from extractors import Block, Gap, PartKind, Status
from scanner.reading.jobs import OCR, OTHER_LIMITS

MOST_PROPERTY_CHARACTERS = 32_000_000


@dataclass
class Coverage:
    """Collects the gaps and the properties of one file while its text streams past."""

    seconds: float  # for which the file may be read
    has_text: bool = False
    gap: Gap | None = None  # the first
    waits_for: set[str] = field(default_factory=set)
    properties: list[Block] = field(default_factory=list)
    _property_characters: int = 0

    def in_time(self, items: Iterable[Block | Gap]) -> Iterator[Block | Gap]:
        deadline = time.monotonic() + self.seconds
        for item in items:
            if time.monotonic() > deadline:
                self.waits_for.add(OTHER_LIMITS)
                yield Gap(Status.TOO_LARGE, "reading took longer than file_timeout", item.place)
                return
            yield item

    def text(self, items: Iterable[Block | Gap]) -> Iterator[Block]:
        """Give the text without the properties, lest an author's name be tied to the text."""
        for item in items:
            if isinstance(item, Gap):
                self._note(item)
            elif item.place.innermost == PartKind.PROPERTIES:
                self._put_aside(item)
            else:
                self.has_text = self.has_text or bool(item.text.strip())
                yield item

    @property
    def status(self) -> Status:
        if self.gap:
            return Status.PARTIAL if self.has_text else self.gap.status
        return Status.SCANNED if self.has_text else Status.EMPTY

    def _note(self, gap: Gap) -> None:
        self.gap = self.gap or gap
        if gap.extra:
            self.waits_for.add(gap.extra)
        if gap.status == Status.NEEDS_OCR:
            self.waits_for.add(OCR)

    def _put_aside(self, block: Block) -> None:
        self._property_characters += len(block.text)
        if self._property_characters <= MOST_PROPERTY_CHARACTERS:
            self.properties.append(block)
        else:
            reason = f"more than {MOST_PROPERTY_CHARACTERS:,} characters of properties"
            self._note(Gap(Status.TOO_LARGE, reason, block.place))
