"""The options that commands share, and the index and lists that they name."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner import Index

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
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ListUnread = Annotated[
    bool, typer.Option("--list-unread", help="Name each file that was not searched in full.")
]


def lines_of(content: bytes) -> list[str]:
    """Split a list in UTF-8, or in the UTF-16 that PowerShell writes, and drop blank lines."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogateescape")
    except UnicodeDecodeError:
        raise UsageError("the list is not valid text") from None
    return [line.removesuffix("\r") for line in text.split("\n") if line.strip()]


def index_of(settings_file: Path | None, **options: object) -> "Index":
    """Give the index that a command's options and its settings file name."""
    from scanner import Index, load_settings
    from scanner.sources.routing import Router

    settings = load_settings(settings_file, **options)
    return Index(settings, source=Router(settings))
