"""Turns what people have confirmed and dismissed into labelled documents for `train` and `tune`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index import dismissals, samples
from dbs.index.files import holding
from dbs.index.records import FilePart, ReviewState
from dbs.index.states import in_states
from dbs.index.tables import Chosen, files
from scanner.canonical_forms import canonical
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.policy import Level
from scanner.preview.excerpts import Excerpt, Mark
from scanner.preview.reader import Preview, Request, request_for
from scanner.private_outputs import new_private_file
from scanner.scoring import FLAGGED

TEXTS_A_VALUE = 20  # since a firm's own account stands on every invoice


class Case(NamedTuple):
    """A file that someone has judged."""

    path: str
    language: str | None
    is_harmless: bool
    request: Request | None  # None if it was missed, for then nobody has said where its data is


@dataclass
class Corrections:
    """What was written for `train` and `tune`."""

    paths: list[str] = field(default_factory=list)  # of the files, each of which is a document
    removed: int = 0  # findings that were false alarms, and so have no label
    left: dict[str, str] = field(default_factory=dict)  # why, by path


def judged_files(connection: sa.Connection) -> list[Case]:
    """List one file for each text that was confirmed, dismissed, or judged in a sample."""
    was_flagged = files.c.level_before_dismissal.in_(FLAGGED)
    # A file that has its state from dismissed values has no decision of its own.
    is_harmless = (files.c.dismissed & files.c.decision_id.is_not(None)) | samples.judged(False)
    is_real = in_states([ReviewState.CONFIRMED]) | samples.judged(True)
    choices: list[tuple[Chosen, bool, int | None]] = [
        (is_real, False, None),
        (is_harmless & was_flagged, True, None),
    ]
    for value in sorted(dismissals.all_values(connection)):
        choices.append((holding([value]) & was_flagged, False, TEXTS_A_VALUE))
    cases: dict[str, Case] = {}
    for chosen, harmless, most in choices:
        first = sa.func.min(files.c.path)
        texts = sa.select(first).where(chosen, files.c.digest.is_not(None))
        texts = texts.group_by(files.c.digest).order_by(first).limit(most).correlate(None)
        query = sa.select(files.c.digest, files.c.path, files.c.language, was_flagged)
        query = query.where(files.c.path.in_(texts)).order_by(files.c.path)
        for digest, path, language, is_found in connection.execute(query).all():
            request = request_for(connection, path, reveal=True) if is_found else None
            cases.setdefault(digest, Case(path, language, harmless, request))
    if not cases:
        raise UsageError("no file has been confirmed or dismissed, so there is nothing to correct")
    return list(cases.values())


def write_corrections(
    path: Path,
    cases: Iterable[Case],
    read: Callable[[Request], Preview],
    key: Key,
    dismissed: set[str],
) -> Corrections:
    """Write the passages that flagged each file, with all their findings but the false ones."""

    def is_false(mark: Mark, case: Case) -> bool:
        value = key.fingerprint(canonical(mark.label, mark.text))
        return value in dismissed or (case.is_harmless and mark.level in FLAGGED)

    written = Corrections()
    with new_private_file(path) as file:
        for case in cases:
            preview = read(case.request) if case.request else None
            if why := _why_left(preview):
                written.left[case.path] = why
                continue
            assert preview
            text, marks = _joined(preview.excerpts)
            kept = [mark for mark in marks if not is_false(mark, case)]
            levels = {Level(mark.level) for mark in kept if mark.level}
            document = {
                "id": case.path,
                "lang": case.language,
                "level": max(levels, key=lambda level: level.rank, default=Level.NONE),
                "text": text,
                "spans": [{"start": it.start, "end": it.end, "label": it.label} for it in kept],
            }
            file.write(json.dumps(document, ensure_ascii=False).encode(errors="replace") + b"\n")
            written.paths.append(case.path)
            written.removed += len(marks) - len(kept)
    return written


def _why_left(preview: Preview | None) -> str | None:
    if not preview:
        return "it was missed, so its data must be labelled by hand"
    if preview.is_changed:
        return "it has changed since it was scanned"
    if not _joined(preview.excerpts)[0]:
        return preview.reason or "its text holds no finding"
    return None


def _joined(excerpts: Iterable[Excerpt]) -> tuple[str, list[Mark]]:
    """Make one text of passages and rows. A row follows its table's headings."""
    text, marks, headers = "", list[Mark](), None
    for excerpt in excerpts:
        if excerpt.location == FilePart.FILE_NAME:
            continue
        if excerpt.headers and excerpt.headers != headers:
            text += "\t".join(excerpt.headers) + "\n"
        headers, at = excerpt.headers, len(text)
        marks += [it._replace(start=at + it.start, end=at + it.end) for it in excerpt.marks]
        text += excerpt.text + ("\n\n" if headers is None else "\n")
    return text, [mark for mark in marks if mark.start < mark.end]
