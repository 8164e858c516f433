"""Runs `redact`, which makes de-identified copies of files and folders."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import gettempdir

from dbs.private_files import ensure_folder, temporary_folder
from matchers.labels import LABELS
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.keys import Key, create_key, read_key
from scanner.reading.jobs import Job, Result
from scanner.reading.ocr_pass import why_no_ocr
from scanner.redaction.cross_file_names import NameTable
from scanner.redaction.file import CopyResult, DetectionResult, detect_values, redact_file
from scanner.redaction.modes_and_profiles import PROFILES, Mode
from scanner.redaction.output_paths import OutputPaths
from scanner.redaction.run_context import RunContext
from scanner.redaction.value_detection import favouring_recall
from scanner.settings import Settings, StrPath
from scanner.sources.given_files import LeftOut, given_files, resolve_existing
from scanner.sources.protocol import Source
from scanner.sources.routing import Router
from scanner.sources.urls import scheme_of
from scanner.workers.interrupts import ctrl_c_held
from scanner.workers.pool import Pool

COPIED, WITHHELD, SKIPPED, FAILED = "copied", "withheld", "skipped", "failed"


@dataclass(frozen=True)
class Outcome:
    """Says what became of one file. It holds no value from the file, besides its path."""

    path: str
    status: str  # "copied", "withheld" by the check, "skipped", or why it was not read
    reason: str | None = None  # why there is no copy, or why the copy needs a closer look
    copy: Path | None = None
    values: int = 0
    left_out: tuple[str, ...] = ()
    name: str = ""  # of the copy, without the number that it gets if the name is taken


def redact(
    paths: Iterable[StrPath],
    out: StrPath,
    settings: Settings | None = None,
    *,
    mode: Mode | str = Mode.TAG,
    profile: str = "default",
    also: Collection[str] = (),
    as_text: bool = False,
    any_language: bool = False,
    progressed: Callable[[int], object] = lambda _: None,
    source: Source | None = None,
) -> list[Outcome]:
    """Write de-identified copies under `out`. `also` adds labels to the profile's.

    A file in a language that is not known is withheld, unless `any_language` is true.
    """
    settings, mode = favouring_recall(settings or Settings()), Mode(mode)
    if scheme_of(out):
        raise UsageError("the folder for the copies must be a local path, not a URL")
    roots, out = list(paths), Path(out)
    removed = _removed(profile, also, settings)
    source = source or Router(settings)
    with closing(source):
        _check_places(source, roots, out)
    load_detector(settings)  # a wrong setting is told before anything is written
    key = _lasting_key(settings.key_file) if mode == Mode.PSEUDONYM else Key()
    try:
        ensure_folder(out)
        staging = temporary_folder(out)
    except OSError as error:
        raise UsageError(f"cannot write to {out}: {error.strerror}") from None
    left_out: list[LeftOut] = []
    finished: list[tuple[Job, Result]] = []
    ocr = not why_no_ocr(settings)
    files = given_files(source, roots, settings, left_out.append)
    with closing(source), staging as folder, temporary_folder(Path(gettempdir())) as scratch:
        context = RunContext(mode, removed, as_text, any_language, folder, scratch)
        try:
            jobs = (Job(entry, ocr, alias=name) for entry, name in files)
            with ctrl_c_held() as is_stopped:
                passes = Passes(source, settings, key, ocr, context, is_stopped, progressed)
                finished += passes.results(jobs)
        finally:  # after Ctrl-C too
            finished.sort(key=lambda each: each[0].entry.path)
            outcomes = list(_delivered(finished, out, context))
    outcomes += (
        Outcome(path, FAILED if failed else SKIPPED, why) for path, why, failed in left_out
    )
    return sorted(outcomes, key=lambda outcome: outcome.path)


@dataclass
class Passes:
    """Detects values in all files before it copies any, so that their order does not matter."""

    source: Source
    settings: Settings
    key: Key
    ocr: bool
    context: RunContext
    is_stopped: Callable[[], bool]
    progressed: Callable[[int], object]
    _done: int = 0  # each file counts once in each pass

    def results(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Result]]:
        readable = []
        with closing(NameTable(self.context)) as table:
            for batch in self._read_all(detect_values, jobs):
                detections = (result for _, result in batch if isinstance(result, DetectionResult))
                table.add([name for each in detections for name in each.names])
                for job, result in batch:
                    if isinstance(result, DetectionResult) and not result.reason:
                        readable.append(job)
                    else:
                        self._done += 1
                        yield job, Result(result.status, result.reason)
        yield from chain.from_iterable(self._read_all(redact_file, readable))

    def _read_all(
        self, work: Callable[..., Result], jobs: Iterable[Job]
    ) -> Iterator[list[tuple[Job, Result]]]:
        pool = Pool(
            self.settings, self.key, self.source, self.ocr, work=partial(work, context=self.context)
        )
        with closing(pool):
            for batch in pool.read_all(jobs, self.is_stopped):
                yield batch
                self._done += len(batch)
                self.progressed(self._done // 2)


def _removed(profile: str, also: Collection[str], settings: Settings) -> frozenset[str]:
    if profile not in PROFILES:
        raise UsageError(f"no profile {profile!r}; there are {', '.join(PROFILES)}")
    if unknown := set(also) - set(LABELS) - settings.own_labels():
        raise UsageError(f"no label {min(unknown)!r}; there are {', '.join(LABELS)}")
    return PROFILES[profile] | set(also) | (settings.own_labels() - set(LABELS))


def _check_places(source: Source, roots: list[StrPath], out: Path) -> None:
    real = Path(source.resolve(out))
    around = [folder for folder in (real, *real.parents) if folder.exists()]
    for root in roots:
        is_hung = source.stalls.covers(resolve_existing(source, root))
        if not (is_hung or scheme_of(root)) and any(map(Path(root).samefile, around)):
            raise UsageError(f"the output folder {out} must not be inside the input {root}")


def _lasting_key(path: Path) -> Key:
    if not path.exists():
        create_key(path)
    return read_key(path)


def _delivered(
    finished: list[tuple[Job, Result]], out: Path, context: RunContext
) -> Iterator[Outcome]:
    paths = OutputPaths(out)
    for job, result in finished:
        if isinstance(result, CopyResult):
            paths.note(Path(job.alias).parts, result.name_edits)
    for job, result in finished:
        outcome = Outcome(job.entry.path, result.status.value, result.reason)
        if not isinstance(result, CopyResult):
            yield outcome
        elif result.reason:
            yield replace(outcome, status=WITHHELD)
        else:
            try:
                steps = Path(job.alias).parts
                copy = paths.place(context.staged(job), steps, result.ending)
                name = paths.name(steps) + result.ending
                yield Outcome(
                    job.entry.path,
                    COPIED,
                    result.caution,
                    copy,
                    result.values,
                    result.left_out,
                    name,
                )
            except OSError as error:
                yield replace(outcome, status=FAILED, reason=f"cannot be written: {error.strerror}")
