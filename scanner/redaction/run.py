"""Files and folders to de-identified copies."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from matchers.labels import LABELS
from scanner.detection import load_detector
from scanner.drive.skipping import Skipping
from scanner.drive.walk import entry_at, walk
from scanner.errors import UsageError
from scanner.keys import Key, create_key, read_key
from scanner.redaction.file import Copied, redact_file
from scanner.redaction.modes import Mode
from scanner.redaction.naming import Placing
from scanner.redaction.plan import Plan
from scanner.redaction.profiles import PROFILES
from scanner.redaction.survey import leaning_to_recall
from scanner.settings import Settings, StrPath
from scanner.workers.jobs import Job, Result, why_no_ocr
from scanner.workers.pool import Pool

COPIED, WITHHELD, SKIPPED = "copied", "withheld", "skipped"


@dataclass(frozen=True)
class Outcome:
    """It holds no value from the file, besides its path."""

    path: str
    status: str  # "copied", "withheld" by the check, "skipped", or why it was not read
    reason: str | None = None
    copy: Path | None = None
    values: int = 0
    left_out: tuple[str, ...] = ()


def redact(
    paths: Iterable[StrPath],
    out: StrPath,
    settings: Settings | None = None,
    *,
    mode: Mode | str = Mode.TAG,
    profile: str = "default",
    also: Collection[str] = (),
    as_text: bool = False,
    progressed: Callable[[int], object] = lambda _: None,
) -> list[Outcome]:
    """Write de-identified copies under `out`. `also` adds labels to the profile's."""
    settings, mode = leaning_to_recall(settings or Settings()), Mode(mode)
    roots, out = [Path(path) for path in paths], Path(out)
    removed = _removed(profile, also, settings)
    _check_places(roots, out)
    load_detector(settings)  # a wrong setting is told before anything is written
    key = _lasting_key(settings.key_file) if mode == Mode.PSEUDONYM else Key()
    try:
        out.mkdir(0o700, parents=True, exist_ok=True)
        staging = TemporaryDirectory(prefix=".drivesift-", dir=out)
    except OSError as error:
        raise UsageError(f"cannot write to {out}: {error.strerror}") from None
    outcomes: list[Outcome] = []
    finished: list[tuple[Job, Result]] = []
    ocr = not why_no_ocr(settings)
    with staging:
        plan = Plan(mode, removed, as_text, Path(staging.name).absolute())
        try:
            with closing(Pool(settings, key, ocr, work=partial(redact_file, plan=plan))) as pool:
                for batch in pool.read_all(_jobs(roots, settings, ocr, outcomes)):
                    finished += batch
                    progressed(len(finished))
        finally:  # after Ctrl-C too
            outcomes += _delivered(
                sorted(finished, key=lambda each: each[0].entry.path), out, plan, key
            )
    return sorted(outcomes, key=lambda outcome: outcome.path)


def _removed(profile: str, also: Collection[str], settings: Settings) -> frozenset[str]:
    if profile not in PROFILES:
        raise UsageError(f"no profile {profile!r}; there are {', '.join(PROFILES)}")
    if unknown := set(also) - set(LABELS) - settings.own_labels():
        raise UsageError(f"no label {min(unknown)!r}; there are {', '.join(LABELS)}")
    return PROFILES[profile] | set(also) | (settings.own_labels() - set(LABELS))


def _check_places(roots: list[Path], out: Path) -> None:
    real = Path(os.path.realpath(out))
    around = [folder for folder in (real, *real.parents) if folder.exists()]
    for root in roots:
        if not root.exists():
            raise UsageError(f"no such file or folder: {root}")
        if any(map(root.samefile, around)):
            raise UsageError(f"the output folder {out} must not be inside the input {root}")


def _lasting_key(path: Path) -> Key:
    if not path.exists():
        create_key(path)
    return read_key(path)


def _jobs(roots: list[Path], settings: Settings, ocr: bool, unread: list[Outcome]) -> Iterator[Job]:
    """Each file once, with its path below the output folder as the alias."""
    given = {os.path.realpath(root): root for root in roots}
    key_file = os.path.realpath(settings.key_file)
    for real, root in given.items():
        if any(str(folder) in given for folder in Path(real).parents):
            continue
        if not root.is_dir():
            yield Job(entry_at(real), ocr, alias=root.name)
            continue
        base = Path(real) if len(given) == 1 else Path(real).parent
        for listing in walk(real, Skipping(real, settings.exclude)):
            unread += (Outcome(path, SKIPPED, why) for path, why in listing.skipped_files.items())
            if listing.skipped:
                unread.append(Outcome(listing.folder, SKIPPED, listing.skipped))
            if listing.error:
                unread.append(
                    Outcome(listing.folder, "failed", f"cannot be listed: {listing.error}")
                )
            for entry in listing.entries:
                if entry.path == key_file:  # beside the copies, it would undo the pseudonyms
                    unread.append(Outcome(entry.path, SKIPPED, "the key"))
                else:
                    yield Job(entry, ocr, alias=str(Path(entry.path).relative_to(base)))


def _delivered(
    finished: list[tuple[Job, Result]], out: Path, plan: Plan, key: Key
) -> Iterator[Outcome]:
    placing = Placing(out)
    for job, result in finished:
        if isinstance(result, Copied):
            placing.note(Path(job.alias).parts, result.name_edits)
    for job, result in finished:
        outcome = Outcome(job.entry.path, result.status.value, result.reason)
        if not isinstance(result, Copied):
            yield outcome
        elif result.reason:
            yield replace(outcome, status=WITHHELD)
        else:
            try:
                copy = placing.place(plan.staged(job, key), Path(job.alias).parts, result.ending)
                yield Outcome(job.entry.path, COPIED, None, copy, result.values, result.left_out)
            except OSError as error:
                yield replace(
                    outcome, status="failed", reason=f"cannot be written: {error.strerror}"
                )
