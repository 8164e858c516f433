"""Writes the report as one HTML file that needs nothing else."""

import base64
import hashlib
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO

import jinja2
from markupsafe import Markup

from matchers.document_types import DOCUMENT_TYPES
from scanner.display import counted, printable
from scanner.policy import CATEGORIES
from scanner.report import html_page_data
from scanner.report.actions import OLD_YEARS
from scanner.report.contents import LEAST_TEXTS, Report
from scanner.report.html_page_data import EXPOSURES
from scanner.report.rows import in_words
from scanner.selection import NO_OWNER, STATES

TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = ("common.js", "map.js", "files.js", "start.js")


def write_page(report: Report, file: BinaryIO) -> None:
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS)
    parts = (
        _environment(html_page_data.root_of(report))
        .get_template("base.html")
        .generate(
            body="summary.html" if report.cover.is_summary else "report.html",
            report=report,
            past=report.past,
            choices=_choices(report),
            data=html_page_data.blocks(report),
            style=Markup((TEMPLATES / "report.css").read_text("utf-8")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            LEAST_TEXTS=LEAST_TEXTS,
            NO_OWNER=NO_OWNER,
            OLD_YEARS=OLD_YEARS,
            SPECIAL=next(iter(CATEGORIES)),
        )
    )
    file.writelines(part.encode() for part in parts)


def about(number: int) -> str:
    """Round an estimate to two digits, so that it does not look exact.

    >>> about(87), about(12_345)
    ('87', '12,000')
    """
    return f"{round(number, min(0, 2 - len(str(number)))):,}"


def percent(share: float) -> str:
    """Write a share as a percentage that is never rounded to nothing or to all.

    >>> percent(0), percent(0.001), percent(0.456), percent(0.997), percent(1)
    ('0%', 'under 1%', '46%', '99%', '100%')
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "99%" if 0.99 < share < 0.999 else f"{share:.0%}"


def day(time: date) -> str:
    return f"{time.day} {time:%B %Y}"


# The review app's templates are drawn with these too.
JINJA_OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "finalize": lambda value: printable(value) if type(value) is str else value,
    "undefined": jinja2.StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
}
FILTERS: dict[str, Callable[..., str]] = {
    "about": about,
    "counted": counted,
    "day": day,
    "moment": lambda time: f"{day(time)}, {time:%H:%M} UTC",
    "number": "{:,}".format,
    "percent": percent,
    "printable": printable,
    "setting": in_words,
}


def _environment(root: str) -> jinja2.Environment:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), **JINJA_OPTIONS)
    environment.filters.update(FILTERS, short=lambda path: path.removeprefix(root))
    return environment


def _choices(report: Report) -> list[tuple[str, str, list[tuple[str, str]]]]:
    """Give the file table's filters: name, title, and each option's value and text."""
    owners = sorted(row["owner"] or NO_OWNER for row in report.owners)
    types = {entry.file.type for entry in report.entries}
    states = {entry.file.state for entry in report.entries}
    decisions = [(each, each.replace("_", " ").capitalize()) for each in STATES if each in states]
    subsets = [("old", "Untouched for years"), ("copies", "Copies"), ("hidden", "Hidden content")]
    subsets += [(f"action {each.number}", f"Action {each.number}") for each in report.actions]
    return [
        ("level", "Level", [(each, each.capitalize()) for each in report.levels]),
        ("kind", "Kind", [(row["kind"], row["kind"]) for row in report.kinds]),
        ("type", "Type", [each for each in DOCUMENT_TYPES.items() if each[0] in types]),
        ("exposure", "Open to", list(EXPOSURES.items())),
        ("owner", "Owner", [(owner, owner) for owner in owners]),
        ("state", "Decision", decisions if decisions != [("open", "Open")] else []),
        ("only", "Only", subsets),
    ]
