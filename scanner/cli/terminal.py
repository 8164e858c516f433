"""What the commands share: options, exit statuses and tables."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.display import printable

if TYPE_CHECKING:
    from scanner import Index

WIDEST_COLUMN = 120  # one longer cell does not pad every row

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


class Exit(IntEnum):
    FAIL_ON_MET = IN_TROUBLE = 1
    WRONG_CALL = 2
    UNFINISHED = NOT_RUNNING = 3


def index_of(settings_file: Path | None, **options: object) -> "Index":
    """Give the index that a command's options and its settings file name."""
    from scanner import Index, load_settings

    return Index(load_settings(settings_file, **options))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain aligned columns that are never cut short, so that a path can be copied."""
    lines = [[_cell(value) for value in row] for row in [headers, *rows]]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * min(width, 40) for width in widths])
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    return "" if value is None else printable(str(value).replace("\n", "; "))
