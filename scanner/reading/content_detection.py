"""Looks for personal data in a file's text, properties and names, each apart from the others."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from dbs.index.records import FilePart
from extractors import COMPRESSED_FORMATS, Block, Extraction, Gap, Place
from matchers.detector import Detector, Reading
from scanner.keys import Key
from scanner.reading.coverage import Coverage
from scanner.reading.document_type import TypeCheck
from scanner.reading.facts import MOST_VALUES_OF_A_CATEGORY, Tally, joined
from scanner.reading.file_name_detection import name_entities
from scanner.reading.jobs import Result
from scanner.reading.language_check import LanguageCheck
from scanner.reading.locations import Describer, Finding, finding_at, located
from scanner.reading.search_keys import KeyCollector
from scanner.reading.throttle import Pace

OVERFLOW = f"read in full, but only {MOST_VALUES_OF_A_CATEGORY:,} values of each kind are listed"


class Observer:
    """Receives what is found, with its raw text. This one keeps nothing."""

    def read(self, reading: Reading[Block], findings: Sequence[Finding]) -> None: ...

    def named(self, findings: Sequence[Finding]) -> None: ...


class FileSearch:
    """Gathers the facts of one file."""

    def __init__(self, detector: Detector, key: Key, pace: Pace, observer: Observer) -> None:
        self.key, self.pace = key, pace
        self.keys = KeyCollector(key)
        self.tallies = {part: Tally(key, part, self.keys) for part in FilePart}
        self.detector, self._observer = detector, observer
        self._describe, self._digest = Describer(), key.hasher()

    def read_content(self, extraction: Extraction, coverage: Coverage) -> Result:
        # A member that is named after the file would tie the path to fingerprints of content.
        first_depth = 2 if extraction.format in COMPRESSED_FORMATS else 1
        items = self._with_names_read(coverage.in_time(extraction.items), first_depth)
        check, type_check = LanguageCheck(), TypeCheck(extraction)
        language = self._read(coverage.text(items), FilePart.TEXT, check, type_check)
        unknown_language = bool(check.gap and not coverage.gap)
        coverage.gap = coverage.gap or check.gap
        if coverage.properties:
            self._read(coverage.properties, FilePart.PROPERTIES)
        tallies = [
            self.tallies[each]
            for each in (FilePart.TEXT, FilePart.MEMBER_NAME, FilePart.PROPERTIES)
        ]
        gap, overflowed = coverage.gap, any(tally.overflowed for tally in tallies)
        return Result(
            status=coverage.status,
            reason=gap.reason if gap else OVERFLOW if overflowed else None,
            gap=self._describe(gap.place) or None if gap else None,
            unknown_language=unknown_language,
            format=extraction.format,
            readers=frozenset(extraction.readers),
            language=check.language(language),
            type_guess=type_check.guess(),
            facts=reduce(joined, (tally.take_facts() for tally in tallies)),
            keys=self.keys.take(),
            digest=self._digest.hexdigest() if coverage.has_text or not gap else None,
            waits_for=frozenset(coverage.waits_for),
        )

    def read_name(self, name: str, place: Place, part: FilePart) -> None:
        place = place.within(FilePart.FILE_NAME)
        entities = name_entities(name, self.detector)
        findings = [finding_at(place, entity, self._describe) for entity in entities]
        self._count(findings, part)
        self.keys.add_names(findings)
        self._observer.named(findings)

    def _read(
        self, blocks: Iterable[Block], part: FilePart, *checks: LanguageCheck | TypeCheck
    ) -> str | None:
        """Search these blocks, and give their language."""
        language = None
        for reading in self.detector.read(blocks):
            findings = list(located(reading, self._describe))
            self._count(findings, part)
            text = "".join(block.text for block in reading.window.passages)
            self.keys.add_names(findings, text, reading.window.offset)
            self._digest.update(text.encode())
            self._observer.read(reading, findings)
            self.pace.progressed()
            language = reading.language
            for check in checks:
                check.add(reading)
        return language

    def _with_names_read(
        self, items: Iterable[Block | Gap], first_depth: int
    ) -> Iterator[Block | Gap]:
        last: tuple[str, ...] = ()
        for item in items:
            self.pace.progressed()
            self._describe.meet(item.place)
            members = item.place.members
            for depth, name in enumerate(members, 1):
                if depth >= first_depth and members[:depth] != last[:depth]:
                    self.read_name(name, Place(members[:depth]), FilePart.MEMBER_NAME)
            last = members
            yield item

    def _count(self, findings: Iterable[Finding], part: FilePart) -> None:
        for finding in findings:
            self.tallies[part].add(finding, finding.hidden)
