"""The app's words for states and findings, and what its templates need to lay out an excerpt."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import groupby
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from dbs.index.history import now
from dbs.index.records import Decision, ReviewState
from matchers.document_types import DOCUMENT_TYPES
from scanner.display import counted, printable
from scanner.preview.excerpts import UNMASKED, Excerpt, Mark
from scanner.reading.masking import STARS
from scanner.report.html_page_data import EXPOSURES, STATUSES
from scanner.sources.paths import folder_of, name_of, with_separator

STATES = {
    ReviewState.OPEN.value: "To review",
    ReviewState.CONFIRMED.value: "Confirmed",
    ReviewState.ASSIGNED.value: "Assigned",
    ReviewState.APPROVED.value: "Approved",
    ReviewState.FIXED.value: "Fixed",
    ReviewState.FALSE_ALARM.value: "False alarm",
}
# Of the labels whose own name is not plain enough.
LABELS = {
    "PERSON": "name",
    "EMAIL": "e-mail",
    "NATIONAL_ID": "national ID",
    "COMPANY_ID": "company ID",
    "IBAN": "bank account",
    "CODE": "number",
    "SECRET": "password",
    "LOCATION": "place",
    "ORG": "organisation",
    "URL": "link",
    "IP": "IP address",
    "MATTER": "private matter",
}
LAST_STEP = re.compile(r"(?:!| › )(?!.*(?:!| › ))")
AFTER_THE_KIND = re.compile(r",? (?=(?:first )?at )|: ")  # in a reason, whose rest is set smaller

Piece = tuple[str, Mark | None]


def what_was_decided(decision: Decision) -> str:
    subjects = {"value": "a value", "file": name_of(decision.subject)}
    subject = subjects.get(decision.scope, counted(decision.files, "file"))
    return f"{decision_in_words(decision)}: {subject}."


def decision_in_words(decision: Decision) -> str:
    if decision.decision == ReviewState.OPEN:
        return "Reopened"
    until = f" until {decision.until.day} {decision.until:%B %Y}" if decision.until else ""
    return (
        STATES[decision.decision]
        + until
        + (f" to {decision.assignee}" if decision.assignee else "")
    )


def cells(excerpt: Excerpt) -> list[list[Piece]]:
    """Cut a row into its cells, or a passage into one, and each into marked and unmarked pieces."""
    found: list[list[Piece]] = [[]]
    for text, mark in _pieces(excerpt):
        first, *others = [text] if excerpt.headers is None else text.split("\t")
        found[-1].append((first, mark))
        found += ([(other, mark)] for other in others)
    return found


def tables_and_passages(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """Group the rows that follow each other in one table, and likewise the passages."""
    groups = groupby(excerpts, lambda each: (each.headers, table_and_cell(each.location)[0]))
    return [list(group) for _, group in groups]


def table_and_cell(location: str) -> tuple[str, str]:
    """Part a row's location in two.

    >>> table_and_cell("pay.xlsx › Staff!C14"), table_and_cell("B2")
    (('pay.xlsx › Staff', 'C14'), ('', 'B2'))
    """
    *table, cell = LAST_STEP.split(location)
    return "".join(table), cell


def file_text(text: str, is_revealed: bool) -> Markup:
    """Escape a file's text, with its line breaks kept and dots for the stars of masks."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return escape(printable(lines if is_revealed else lines.replace(STARS, "•••"), keep="\n\t"))


def _pieces(excerpt: Excerpt) -> Iterator[Piece]:
    reached = 0
    for mark in excerpt.marks:
        if mark.label not in UNMASKED:
            yield excerpt.text[reached : mark.start], None
            yield mark.text, mark
            reached = mark.end
    yield excerpt.text[reached:], None


FILTERS: dict[str, Callable[..., Any]] = {
    "as_options": lambda values, words={}: {value: words.get(value, value) for value in values},
    "cells": cells,
    "decision_in_words": decision_in_words,
    "encoded": quote,
    "file_text": file_text,
    "folder": folder_of,
    "kind_and_rest": lambda reason: AFTER_THE_KIND.split(reason, 1),
    "name": lambda path: name_of(path) or path,
    "people": lambda number: "1 person" if number == 1 else f"{number:,} people",
    "sentence": lambda text: text[:1].upper() + text[1:].rstrip(".") + ".",
    "table_and_cell": table_and_cell,
    "tables_and_passages": tables_and_passages,
    "type_in_words": lambda name: DOCUMENT_TYPES.get(name, name),
    "what": lambda mark: mark.says or LABELS.get(mark.label, mark.label.lower().replace("_", " ")),
    "what_was_decided": what_was_decided,
    "within": lambda path, root: path.removeprefix(with_separator(root)) if root else path,
}
WORDS = {
    "EXPOSURES": EXPOSURES,
    "MOST_FOLDERS": 200,
    "STATES": STATES,
    "TYPES": DOCUMENT_TYPES,
    "STATUSES": STATUSES,
    "day_in": lambda days: now().date() + timedelta(days),
}
