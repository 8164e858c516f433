"""Looks at one text or file, and keeps nothing."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from extractors import Block, text_blocks
from matchers.detector import Reading
from matchers.entities import Entity
from scanner.detection import load_detector
from scanner.drive.walk import entry_at
from scanner.keys import Key
from scanner.reading.file import read_file
from scanner.reading.locations import Finding
from scanner.reading.search import Observer
from scanner.scoring import judge
from scanner.settings import Settings, StrPath
from scanner.workers.isolation import Worker
from scanner.workers.jobs import OCR, Job, Result, ocr_failure, why_no_ocr
from scanner.workers.pace import Pace

Row = tuple[str, ...]
Tabulate = Callable[[Reading[Block]], list[Row]]


@dataclass(frozen=True)
class Inspection:
    path: str
    status: str
    reason: str | None
    format: str | None
    language: str | None
    level: str | None
    score: int | None
    people: int | None
    reasons: tuple[str, ...]
    text: str
    entities: list[Finding]  # offsets count the characters of `text`
    names: list[Finding]  # in the names of the file and its members, which are not in `text`
    vertical: list[Row]  # a row for each word, if that was asked for


@dataclass
class Collector(Observer):
    tabulate: Tabulate | None = None
    text: list[str] = field(default_factory=list)
    entities: list[Finding] = field(default_factory=list)
    names: list[Finding] = field(default_factory=list)
    vertical: list[Row] = field(default_factory=list)
    _length: int = 0

    def read(self, reading: Reading[Block], findings: Sequence[Finding]) -> None:
        shift = self._length - reading.window.offset  # the properties are a text of their own
        for finding in findings:
            shifted = finding._replace(start=finding.start + shift, end=finding.end + shift)
            shifted.hidden = finding.hidden
            self.entities.append(shifted)
        self.text.append("".join(block.text for block in reading.window.passages))
        self._length += len(self.text[-1])
        self.vertical += self.tabulate(reading) if self.tabulate else ()

    def named(self, findings: Sequence[Finding]) -> None:
        self.names += findings


Seen = tuple[Result, Collector]


def find_entities(
    text: str, settings: Settings | None = None, numbers: bool = False
) -> list[Entity]:
    """The entities in a text, in order. With `numbers`, any other run of digits is one too."""
    readings = load_detector(settings or Settings(), numbers).read(text_blocks(text))
    return [entity for reading in readings for entity in reading.entities]


def inspect_file(path: StrPath, settings: Settings | None = None) -> Inspection:
    """What is in a file, and why it gets its score. Dismissals play no part."""
    settings = settings or Settings()
    return _inspect(path, settings, partial(_look, settings=settings, key=Key(), pace=Pace()))


def inspect_files(
    paths: Iterable[StrPath], settings: Settings | None = None, tabulate: Tabulate | None = None
) -> Iterator[Inspection]:
    """The same in a worker process, so that a file that hangs or crashes costs only itself."""
    settings = settings or Settings()
    load_detector(settings)
    work = partial(_look, tabulate=tabulate)
    with closing(Worker(work, lambda result: (result, Collector()), settings, Key())) as worker:
        for path in paths:
            yield _inspect(path, settings, worker.read)


def _look(
    job: Job, settings: Settings, key: Key, pace: Pace, tabulate: Tabulate | None = None
) -> Seen:
    collector = Collector(tabulate)
    return read_file(job, settings, key, pace, collector), collector


def _inspect(path: StrPath, settings: Settings, look: Callable[[Job], Seen]) -> Inspection:
    job = Job(entry_at(os.path.realpath(path)), alias=Path(path).name)
    result, seen = look(job)
    setback = None
    if OCR in result.waits_for and not (setback := why_no_ocr(settings)):
        second = look(job._replace(ocr=True))
        if second[0].is_passing:
            setback = ocr_failure(second[0])
        else:
            result, seen = second
    if setback:
        result = replace(result, reason=f"{result.located_reason}; {setback}", gap=None)
    return Inspection(
        path=str(path),
        status=result.status.value,
        reason=result.located_reason,
        format=result.format,
        language=result.language,
        text="".join(seen.text),
        entities=seen.entities,
        names=seen.names,
        vertical=seen.vertical,
        **vars(judge(result.status, result.facts, settings.full_policy())),
    )
