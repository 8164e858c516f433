"""`drivesift dismiss`."""

import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.terminal import Database, KeyFile, SettingsFile, print_table
from scanner.display import counted, printable
from scanner.errors import UsageError


def dismiss(
    path: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="A file or folder.", readable=False)
    ] = None,
    value: Annotated[
        str | None, typer.Option(help="A value or its fingerprint; - reads it from standard input.")
    ] = None,
    note: Annotated[str, typer.Option(help="Why it is harmless. Stored as you type it.")] = "",
    show: Annotated[bool, typer.Option("--list", help="List the dismissals.")] = False,
    undo: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Take a dismissal back.")
    ] = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Mark a value, a file or a folder as harmless. Scores change at once."""
    if sum(choice is not None for choice in (path, value, undo)) + show != 1:
        raise UsageError("give exactly one of PATH, --value, --list and --undo")
    from scanner.indexing import dismissing
    from scanner.settings import load_settings

    settings = load_settings(settings_file, db=db, key_file=key_file)
    if path is not None:
        dismissal, files = dismissing.dismiss_path(path, note, settings)
    elif value is not None:
        dismissal, files = dismissing.dismiss_value(
            _typed() if value == "-" else value, note, settings
        )
    elif undo is not None:
        dismissal, files = dismissing.undo_dismissal(undo, settings)
    else:
        rows = [list(vars(each).values()) for each in dismissing.list_dismissals(settings)]
        print_table(["number", "scope", "subject", "note", "created (UTC)"], rows)
        return
    print(
        f"{'Made' if undo is None else 'Undid'} dismissal {dismissal.id} of the {dismissal.scope}",
        f"{printable(dismissal.subject)}; {counted(files, 'file')} scored again.",
    )


def _typed() -> str:
    return (getpass("Value: ") if sys.stdin.isatty() else sys.stdin.read()).strip()
