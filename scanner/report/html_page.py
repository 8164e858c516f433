"""Writes the report as one HTML file that needs nothing else."""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO

import jinja2
from markupsafe import Markup

from scanner.display import counted, printable
from scanner.report import html_page_data
from scanner.report.actions import OLD_YEARS
from scanner.report.contents import LEAST_TEXTS, Report
from scanner.report.html_page_data import EXPOSURES, cause_of
from scanner.report.rows import in_words
from scanner.selection import NO_OWNER

TEMPLATES = Path(__file__).with_name("templates")
SCRIPTS = ("common.js", "map.js", "files.js", "start.js")


def write_page(report: Report, file: BinaryIO) -> None:
    script = "\n".join((TEMPLATES / name).read_text("utf-8") for name in SCRIPTS)
    parts = (
        _environment(html_page_data.root_of(report))
        .get_template("report.html")
        .generate(
            report=report,
            past=report.past,
            choices=_choices(report),
            unread_by_status=Counter(map(cause_of, report.unread)).most_common(),
            data=html_page_data.blocks(report),
            style=Markup((TEMPLATES / "report.css").read_text("utf-8")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            LEAST_TEXTS=LEAST_TEXTS,
            NO_OWNER=NO_OWNER,
            OLD_YEARS=OLD_YEARS,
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
    subsets = [("old", "Untouched for years"), ("copies", "Copies"), ("hidden", "Hidden content")]
    subsets += [(f"action {each.number}", f"Action {each.number}") for each in report.actions]
    return [
        ("level", "Level", [(each, each.capitalize()) for each in report.levels]),
        ("kind", "Kind", [(row["kind"], row["kind"]) for row in report.kinds]),
        ("exposure", "Open to", list(EXPOSURES.items())),
        ("owner", "Owner", [(owner, owner) for owner in owners]),
        ("only", "Only", subsets),
    ]
