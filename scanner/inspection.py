"""Shows what is in one text or file, and stores nothing."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import accumulate, compress

from extractors import RECORD_FORMATS, Block, Place, ending_of, plain_text, text_blocks
from matchers.detector import Reading
from matchers.entities import Entity as Entity  # a part of the API
from scanner.detection import load_detector
from scanner.keys import Key
from scanner.reading.content_detection import Observer
from scanner.reading.file import read_file
from scanner.reading.jobs import OCR, Job, Result, transient_failure
from scanner.reading.locations import Finding
from scanner.reading.ocr_pass import ocr_failure, ocr_job, why_no_ocr
from scanner.reading.opening import JobFile, with_open_file
from scanner.reading.throttle import Pace
from scanner.scoring import judge
from scanner.settings import Settings, StrPath
from scanner.sources.given_files import given_name
from scanner.sources.protocol import Entry, Source
from scanner.sources.routing import Router
from scanner.sources.urls import scheme_of, split_url
from scanner.workers.supervisor import UNANSWERED, Supervisor

DIGITS = re.compile(r"\d{6,}")
WORD = re.compile(r"[^\W\d_]+|\d+")

Row = tuple[str, ...]
Tabulate = Callable[[Reading[Block]], list[Row]]


@dataclass(frozen=True)
class Inspection:
    """The text of one file, with its raw findings and its verdict."""

    path: str
    status: str
    reason: str | None
    format: str | None
    language: str | None
    type: str | None  # of document
    level: str | None
    score: int | None
    people: int | None
    reasons: tuple[str, ...]
    text: str
    entities: list[Finding]  # offsets count the characters of `text`
    names: list[Finding]  # in the names of the file and its members, which are not in `text`
    decoded: list[Finding]  # those of a `.txt` file that are written otherwise in its `text`
    vertical: list[Row]  # a row for each word, if that was asked for


@dataclass
class Collector(Observer):
    """Keeps the text and the findings that a search passes on."""

    tabulate: Tabulate | None = None
    blocks: list[Block] = field(default_factory=list)
    entities: list[Finding] = field(default_factory=list)
    names: list[Finding] = field(default_factory=list)
    vertical: list[Row] = field(default_factory=list)
    content: str | None = None  # of a `.txt` file that was read as records
    _length: int = 0

    def read(self, reading: Reading[Block], findings: Sequence[Finding]) -> None:
        shift = self._length - reading.window.offset  # the properties are a text of their own
        self.entities += (_shifted(finding, shift) for finding in findings)
        self.blocks += reading.window.passages
        self._length += reading.window.end - reading.window.offset
        self.vertical += self.tabulate(reading) if self.tabulate else ()

    def named(self, findings: Sequence[Finding]) -> None:
        self.names += findings


Seen = tuple[Result, Collector]


def find_entities(
    text: str, settings: Settings | None = None, numbers: bool = False
) -> list[Entity]:
    """Give a text's entities in order. With `numbers`, any other run of digits is one too."""
    readings = load_detector(settings or Settings(), numbers).read(text_blocks(text))
    return [entity for reading in readings for entity in reading.entities]


def inspect_file(path: StrPath, settings: Settings | None = None) -> Inspection:
    """Tell what is in a file, and why it gets its score. Dismissals play no part."""
    settings = settings or Settings()
    source = Router(settings, may_hang=True)
    read = partial(_read, settings=settings, key=Key(), pace=Pace(), source=source)
    return _inspect(path, settings, source, read)


def inspect_files(
    paths: Iterable[StrPath],
    settings: Settings | None = None,
    tabulate: Tabulate | None = None,
    source: Source | None = None,
) -> Iterator[Inspection]:
    """Inspect files in a worker process, so that one that hangs or crashes costs only itself."""
    settings = settings or Settings()
    load_detector(settings)
    source = source or Router(settings)
    work = partial(_read, tabulate=tabulate)
    worker = Supervisor(work, lambda result: (result, Collector()), settings, Key(), source)
    with closing(source), closing(worker):
        places: set[str] = set()
        for path in paths:
            if scheme_of(path) and (place := split_url(path).place) not in places:
                places.add(place)
                worker.close()  # only a new worker has the credentials that are about to be found
            yield _inspect(path, settings, source, worker.read)


def _read(
    job: Job,
    settings: Settings,
    key: Key,
    pace: Pace,
    source: Source,
    tabulate: Tabulate | None = None,
) -> Seen:
    def keep_content(file: JobFile) -> Result:
        collector.content = plain_text(file.stream(), job.name)
        return result

    collector = Collector(tabulate)
    result = read_file(job, settings, key, pace, source, collector)
    if result.format in RECORD_FORMATS and ending_of(job.name) == "txt":
        with_open_file(keep_content, job, settings, pace, source)
    return result, collector


def _read_with_ocr(job: Job, settings: Settings, read: Callable[[Job], Seen]) -> Seen:
    """Read a file in both passes. Without the second, the first says why it has to stand."""
    result, seen = read(job)
    if OCR not in result.waits_for:
        return result, seen
    why = why_no_ocr(settings)
    if second_job := ocr_job(job, result.waits_for, settings):
        second = read(second_job)
        if not second[0].is_transient:
            return second
        why = ocr_failure(second[0])
    return replace(result, reason=f"{result.located_reason}; {why}", gap=None), seen


def _inspect(
    path: StrPath, settings: Settings, source: Source, read: Callable[[Job], Seen]
) -> Inspection:
    real = source.resolve(path)
    job = Job(source.stat([real])[0] or Entry(real), alias=given_name(path))
    if source.stalls.covers(real):
        result, seen = transient_failure(UNANSWERED), Collector()
    else:
        result, seen = _read_with_ocr(job, settings, read)
    is_as_typed = result.format == "text" and ending_of(job.name) == "txt"
    text, entities, decoded = _shown(seen, own_text_only=is_as_typed)
    verdict = judge(result.status, result.facts, settings.full_policy())
    return Inspection(
        path=str(path),
        status=result.status.value,
        reason=result.located_reason,
        format=result.format,
        language=result.language,
        type=result.type_guess.with_name(job.name),
        text=text,
        entities=entities,
        names=seen.names,
        decoded=decoded,
        vertical=seen.vertical,
        level=verdict.level,
        score=verdict.score,
        people=verdict.people,
        reasons=verdict.reasons,
    )


def _shown(seen: Collector, *, own_text_only: bool) -> tuple[str, list[Finding], list[Finding]]:
    """Give the text, the findings in it, and the findings in the blocks that it leaves out.

    A `.txt` file's text is its content and no more, so that offsets fit the file itself.
    """
    if seen.content is not None:
        return seen.content, *_placed_in(seen.content, seen.entities)
    texts = [block.text for block in seen.blocks]
    if not own_text_only:
        return "".join(texts), seen.entities, []
    is_own = [block.place == Place() and block.first_line is not None for block in seen.blocks]
    starts = [0, *accumulate(map(len, texts))]
    left_out = [
        0,
        *accumulate(0 if own else len(text) for text, own in zip(texts, is_own, strict=True)),
    ]
    entities, decoded = [], []
    for finding in seen.entities:
        number = bisect_right(starts, finding.start) - 1
        if is_own[number]:
            entities.append(_shifted(finding, -left_out[number]))
        else:
            decoded.append(finding)
    return "".join(compress(texts, is_own)), entities, decoded


def _placed_in(text: str, findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
    """Move each finding to the next free place where the text spells it. Give the rest apart."""
    starts: defaultdict[str, list[int]] = defaultdict(list)
    for word in WORD.finditer(text):
        starts[word[0]].append(word.start())
    for number, at in _within_longer_runs(text, {each.text for each in findings}):
        starts[number].append(at)

    @cache
    def places(value: str) -> Iterator[int]:
        """Only where its rarest word stands, so that many values take no more than linear time."""
        for word in sorted(WORD.finditer(value), key=lambda word: len(starts[word[0]]))[:1]:
            candidates = (start - word.start() for start in starts[word[0]])
            yield from (start for start in candidates if text.startswith(value, start))

    taken = bytearray(len(text))
    placed, others = [], []
    for finding in findings:
        size = len(finding.text)
        free = (at for at in places(finding.text) if not any(taken[at : at + size]))
        if (start := next(free, None)) is None:
            others.append(finding)
        else:
            taken[start : start + size] = b"\1" * size
            placed.append(_shifted(finding, start - finding.start))
    return sorted(placed), others


def _within_longer_runs(text: str, values: set[str]) -> Iterator[tuple[str, int]]:
    """Find the numbers that touch other digits, as the fields of a fixed-width file do."""
    sizes = {len(value) for value in values if DIGITS.fullmatch(value)}
    for run in DIGITS.finditer(text):
        for size in sizes - {len(run[0])}:
            for start in range(run.start(), run.end() - size + 1):
                if (number := text[start : start + size]) in values:
                    yield number, start


def _shifted(finding: Finding, shift: int) -> Finding:
    shifted = finding._replace(start=finding.start + shift, end=finding.end + shift)
    shifted.hidden = finding.hidden
    return shifted
