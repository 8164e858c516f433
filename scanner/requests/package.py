"""Answers an access request with two folders: one for the subject, and one for the officer."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

from dbs.private_files import create_folder, ensure_folder, open_private, temporary_folder
from scanner.detection import load_detector
from scanner.display import csv_text
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.reading.ocr_pass import why_no_ocr
from scanner.redaction.data_subject import Subject
from scanner.redaction.modes_and_profiles import DEFAULT, Mode
from scanner.redaction.output_paths import FIT_FOR_A_NAME
from scanner.redaction.run import Passes
from scanner.redaction.run_context import RunContext
from scanner.redaction.subject.copy import SubjectCopy
from scanner.redaction.value_detection import favouring_recall
from scanner.requests.find_person import NOT_SEARCHED, Found, FoundFile
from scanner.scoring import FLAGGED
from scanner.settings import Settings, StrPath
from scanner.sources.given_files import given_name
from scanner.sources.paths import is_within, real_path, stored_path
from scanner.sources.protocol import Source
from scanner.sources.urls import scheme_of
from scanner.workers.interrupts import ctrl_c_held

FOR_SUBJECT, MANIFEST = "for-subject", "manifest.csv"
FOR_OFFICER, FILES, SHARED, TO_CHECK = "for-officer", "files.csv", "shared.csv", "to-check.csv"
# `fix` reads a column called "path", so it refuses the lists in which that is called "file".
PATH_COLUMNS = {FILES: "path", SHARED: "file"}
EDIT = "it may be about others too: take out the person's rows or passages by hand"
READ = "it could not be read in full: open it, and erase it whole only if it is theirs alone"
KEEP = "it has no private details, so it may be the firm's own: take out the name by hand"
IDENTIFY = "it is about someone else: take out the name by hand, unless it is a namesake's"
WEAKER, WITHHELD, UNCLEAR, INCOMPLETE = "weaker match", "withheld", "unclear", "incomplete"
NOT_SEARCHED_IN_FULL = "not searched"
LONGEST_NAME = 60  # characters


@dataclass(frozen=True)
class SubjectFile:
    """A file in which the subject was surely found."""

    path: str
    copy: Path | None
    before_erasing: str  # what the officer must do; nothing if the file is the subject's alone


@dataclass(frozen=True)
class Check:
    """Something that the officer must look at before answering."""

    path: str
    kind: str  # "weaker match", "withheld", "unclear", "incomplete" or "not searched"
    reason: str


@dataclass(frozen=True)
class Package:
    """Says what was written. Only `for_subject` may be handed over."""

    for_subject: Path
    for_officer: Path
    files: list[SubjectFile]
    to_check: list[Check]
    staff_fitting: int | None


def check_folder(out: StrPath, scanned: Iterable[str], source: Source) -> None:
    """Refuse a folder that would mix two answers, or put one on the drive for others to read."""
    if scheme_of(out):
        raise UsageError("the folder for the package must be a local path, not a URL")
    if Path(out).exists() and (not Path(out).is_dir() or any(Path(out).iterdir())):
        raise UsageError(f"{out} is not an empty folder; give a new one")
    if root := next((each for each in scanned if is_within(source.resolve(out), each)), None):
        raise UsageError(f"the package must not be inside the scanned folder {root}")


def write_package(
    found: Found,
    subject: Subject,
    out: Path,
    confirmed: Collection[str],
    any_language: bool,
    settings: Settings,
    source: Source,
    progressed: Callable[[int], object],
) -> Package:
    """Copy the sure matches, and the weaker ones that are `confirmed`."""
    if found.index_is_empty:
        raise UsageError("the index holds no files; run `drivesift scan` first")
    by_path = {file.path: file for file in (*found.matches, *found.weaker)}
    if unknown := set(confirmed) - by_path.keys():
        raise UsageError(f"cannot confirm {min(unknown)}: the person was not found in it")
    chosen = sorted({*(file.path for file in found.matches), *confirmed})
    settings, ocr = favouring_recall(settings), not why_no_ocr(settings)
    load_detector(settings)  # a wrong setting is told before anything is written
    try:
        ensure_folder(out)
        staging = temporary_folder(out)
    except OSError as error:
        raise UsageError(f"cannot write to {out}: {error.strerror}") from None
    package = Package(out / FOR_SUBJECT, out / FOR_OFFICER, [], [], found.staff_fitting)
    with staging as folder, temporary_folder(Path(gettempdir())) as scratch:
        removed, agreed = DEFAULT | settings.own_labels(), frozenset(map(real_path, confirmed))
        context = RunContext(
            Mode.TAG, removed, False, any_language, folder, scratch, subject, agreed
        )
        entries = source.stat([real_path(path) for path in chosen])
        with ctrl_c_held() as is_stopped:
            passes = Passes(source, settings, Key(), ocr, context, is_stopped, progressed)
            results = list(
                passes.results(
                    Job(entry, ocr, alias=given_name(entry.path)) for entry in entries if entry
                )
            )
        results.sort(key=lambda each: each[0].entry.path)
        _deliver(results, context, package, by_path)
    for path in (path for path, entry in zip(chosen, entries, strict=True) if not entry):
        _withhold(package, path, "it is gone or out of reach", READ)
    package.to_check.extend(_not_copied(found, confirmed))
    _write_lists(package, by_path)
    return package


def _deliver(
    results: list[tuple[Job, Result]],
    context: RunContext,
    package: Package,
    found: dict[str, FoundFile],
) -> None:
    """Number the copies, since a folder's name and a file's place in it may tell of others."""
    create_folder(package.for_subject)
    manifest: list[tuple[str | None, ...]] = []
    for job, result in results:
        path = stored_path(job.entry.path)
        if result.reason or not isinstance(result, SubjectCopy):
            _withhold(package, path, result.reason or result.status, READ)
        elif result.is_empty:
            reason = "the person is only in others' rows or the file's properties, or a namesake is"
            _withhold(package, path, reason, IDENTIFY)
        else:
            name = Path(result.name.translate(FIT_FOR_A_NAME))
            name = Path(f"{len(manifest) + 1:03} {name.stem[:LONGEST_NAME]}{name.suffix}")
            copy = context.staged(job).replace(package.for_subject / name)
            package.files.append(SubjectFile(path, copy, _before_erasing(result, found[path])))
            package.to_check.extend(_doubts(path, result))
            changed = f"{job.entry.modified:%Y-%m-%d}" if job.entry.modified else ""
            manifest.append((copy.name, result.format, changed, _removed(result)))
    _write_csv(package.for_subject / MANIFEST, ("file", "original", "changed", "removed"), manifest)


def _before_erasing(copy: SubjectCopy, file: FoundFile) -> str:
    if not copy.is_whole:
        return EDIT
    if copy.left_out:
        return READ
    return "" if file.level in FLAGGED else KEEP


def _withhold(package: Package, path: str, reason: str, before_erasing: str) -> None:
    package.files.append(SubjectFile(path, None, before_erasing))
    package.to_check.append(Check(path, WITHHELD, reason))


def _removed(copy: SubjectCopy) -> str:
    removed = {
        "what is not about you, or may be about other people": not copy.is_whole,
        "passwords and keys": copy.has_credentials,
        "parts that could not be checked, such as pictures": copy.left_out,
    }
    return "; ".join(what for what, was_removed in removed.items() if was_removed) or "nothing"


def _doubts(path: str, copy: SubjectCopy) -> Iterator[Check]:
    if copy.is_unclear:
        yield Check(path, UNCLEAR, "passages that may be about the person were removed")
    yield from (Check(path, INCOMPLETE, f"left out: {part}") for part in copy.left_out)


def _not_copied(found: Found, confirmed: Collection[str]) -> Iterator[Check]:
    for file in found.weaker:
        if file.path not in confirmed:
            yield Check(file.path, WEAKER, _found_by(file))
    for path, doubt in found.not_searched_files.items():
        yield Check(path, NOT_SEARCHED_IN_FULL, NOT_SEARCHED[doubt])
    for folder, why in found.not_searched_folders.items():
        yield Check(folder, NOT_SEARCHED_IN_FULL, why)


def _found_by(file: FoundFile) -> str:
    surest = file.places[0]
    return f"{surest.match} at {surest.location}" if surest.location else surest.match


def _write_lists(package: Package, found: dict[str, FoundFile]) -> None:
    create_folder(package.for_officer)
    own, shared = list[Sequence[str]](), list[Sequence[str]]()
    for each in package.files:
        row = each.path, each.copy.name if each.copy else "", _found_by(found[each.path])
        if each.before_erasing:
            shared.append((*row, each.before_erasing))
        else:
            own.append(row)
    _write_csv(package.for_officer / FILES, (PATH_COLUMNS[FILES], "copy", "found_by"), own)
    header = PATH_COLUMNS[SHARED], "copy", "found_by", "to_erase"
    _write_csv(package.for_officer / SHARED, header, shared)
    checks = ((each.path, each.kind, each.reason) for each in package.to_check)
    _write_csv(package.for_officer / TO_CHECK, ("file", "check", "reason"), checks)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | None]]) -> None:
    with open(path, "x", encoding="utf-8-sig", newline="", opener=open_private) as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        writer.writerows([csv_text(cell or "") for cell in row] for row in rows)
