"""The options that commands share, and the index and lists that they name."""

import csv
import io
import json
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner import Index, Selection

SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Settings, in place of your own.")
]
Database = Annotated[
    str | None,
    typer.Option(metavar="FILE|URL", help="The index, if not the one in your data folder."),
]
KeyFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The key, if not the one in your settings folder."),
]
Model = Annotated[
    Path | None,
    typer.Option(metavar="M", help="A model's folder, or a Hugging Face model's OWNER/NAME."),
]
LabelledFiles = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="JSON Lines or CoNLL.")
]
NoOcr = Annotated[bool, typer.Option("--no-ocr", help="Leave pictures and scans unread.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Processes, if not one a core.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="GLOB", help="Skip these files and folders.")
]
ReadRate = Annotated[
    float | None, typer.Option(metavar="MB", help="Read at most so many megabytes a second.")
]
Author = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who decided, if not this account.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ListUnread = Annotated[
    bool, typer.Option("--list-unread", help="Name each file that was not searched in full.")
]

# The filters of a `Selection`.
Folders = Annotated[
    list[str] | None, typer.Option("--folder", metavar="PATH", help="Only this folder.")
]
Levels = Annotated[
    list[str] | None,
    typer.Option(
        "--level",
        metavar="high|medium|low|none|unread|dismissed",
        help="This level, in place of the flagged files.",
    ),
]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--kind", "--label", metavar="NAME", help="Only this kind of data, such as 'Home address'."
    ),
]
Owners = Annotated[
    list[str] | None, typer.Option("--owner", metavar="NAME", help="Only this owner's files.")
]
Types = Annotated[
    list[str] | None, typer.Option("--type", metavar="NAME", help="Only this type of document.")
]
Exposures = Annotated[
    list[str] | None,
    typer.Option(
        "--exposure", metavar="everyone|group|owner|unknown", help="Only files this widely open."
    ),
]
OlderThan = Annotated[
    float | None,
    typer.Option("--older-than", metavar="YEARS", help="Only files unchanged for so long."),
]
States = Annotated[
    list[str] | None,
    typer.Option(
        "--state",
        metavar="open|confirmed|false_alarm|approved|assigned|fixed",
        help="Only files with this decision.",
    ),
]


def selection_of(*filters: Any) -> "Selection":
    """Give the selection that the filter options name, which come in the order above."""
    from scanner import Selection

    given = zip(fields(Selection), filters, strict=True)
    return Selection(**{field.name: value for field, value in given if value is not None})


def lines_of(content: bytes) -> list[str]:
    """Split a list in UTF-8, or in the UTF-16 that PowerShell writes, and drop blank lines."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogateescape")
    except UnicodeDecodeError:
        raise UsageError("the list is not valid text") from None
    return [line.removesuffix("\r") for line in text.split("\n") if line.strip()]


def paths_in(listed: Path, column: str = "path") -> dict[str, datetime | None]:
    """Read the paths in a CSV list, each with the time of its last change if the list has that."""
    try:
        text = "\n".join(lines_of(listed.read_bytes()))
        separator = max(",;\t", key=text.partition("\n")[0].count)
        header, *rows = [*csv.reader(io.StringIO(text), delimiter=separator)] or [[]]
    except OSError as error:
        raise UsageError(f"cannot read {listed}: {error.strerror}") from None
    except csv.Error:
        raise UsageError(f"{listed} is not a CSV file: save it as one") from None
    if column not in (names := [name.strip().lower() for name in header]):
        raise UsageError(f"{listed} has no column named {column}")
    cells = (dict(zip(names, row, strict=False)) for row in rows)
    return {row[column]: _time_in(row.get("modified", "")) for row in cells if row.get(column)}


def _time_in(cell: str) -> datetime | None:
    try:
        return datetime.strptime(cell[:16], "%Y-%m-%d %H:%M")
    except ValueError:  # a spreadsheet has saved it in a local form
        return None


def index_of(settings_file: Path | None, **options: object) -> "Index":
    """Give the index that a command's options and its settings file name."""
    from scanner import Index, load_settings
    from scanner.sources.routing import Router

    settings = load_settings(settings_file, **options)
    return Index(settings, source=Router(settings))
