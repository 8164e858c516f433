"""`drivesift dismiss`."""

import sys
from getpass import getpass
from typing import Annotated

import typer

from scanner.cli.options import Author, Database, KeyFile, SettingsFile, index_of, lines_of
from scanner.cli.output import print_table
from scanner.display import counted, printable
from scanner.errors import UsageError


def dismiss(
    path: Annotated[str | None, typer.Argument(metavar="[PATH]", help="A file or folder.")] = None,
    value: Annotated[
        str | None, typer.Option(help="A value or its fingerprint; - reads it from standard input.")
    ] = None,
    note: Annotated[str, typer.Option(help="Why it is harmless. Stored as you type it.")] = "",
    copies: Annotated[
        bool, typer.Option("--copies", help="Also cover files with the same text, anywhere.")
    ] = False,
    author: Author = None,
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
    if copies and path is None:
        raise UsageError("--copies goes with a PATH")

    index = index_of(settings_file, db=db, key_file=key_file)
    if path is not None:
        result = index.dismiss(path, note=note, copies=copies, author=author)
    elif value is not None:
        result = index.dismiss(value=_typed() if value == "-" else value, note=note, author=author)
    elif undo is not None:
        result = index.undo_dismissal(undo, author)
    else:
        rows = [
            (it.id, it.scope, it.subject, it.note, it.created, "yes" if it.copies else "")
            for it in index.dismissals()
        ]
        print_table(["number", "scope", "subject", "note", "created (UTC)", "copies"], rows)
        return
    dismissal = result.dismissal
    print(
        f"{'Made' if undo is None else 'Undid'} dismissal {dismissal.id} of the {dismissal.scope}",
        f"{printable(dismissal.subject)}; {counted(result.files, 'file')} scored again.",
    )
    if undo is not None and result.dismissed:
        print(f"Another dismissal still covers {counted(result.dismissed, 'file')}: see --list.")


def _typed() -> str:
    if sys.stdin.isatty():
        return getpass("Value: ").strip()
    return "\n".join(lines_of(sys.stdin.buffer.read())).strip()
