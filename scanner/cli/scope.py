"""`drivesift scope`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.not_searched import print_not_searched
from scanner.cli.options import AsJson, Database, ListUnread, SettingsFile, index_of, lines_of
from scanner.cli.output import print_table
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner.requests.breach_scope import Scope


def scope(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Folders and files.")
    ] = None,
    listing: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="A path on each line; - is standard input."),
    ] = None,
    as_json: AsJson = False,
    list_unread: ListUnread = False,
    db: Database = None,
    settings_file: SettingsFile = None,
) -> None:
    """Tell about how many people, and which of their data, some folders or files hold."""

    asked = [*(paths or ()), *(_listed(listing) if listing else ())]
    found = index_of(settings_file, db=db).breach_scope(asked, list_unread)
    if as_json:
        print(json.dumps(asdict(found)))
    else:
        _print(found)


def _listed(name: str) -> list[str]:
    try:
        lines = lines_of(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    # Explorer's "Copy as path" puts each in quotes.
    return [line[1:-1] if line[0] == line[-1] == '"' else line for line in lines]


def _print(found: "Scope") -> None:
    levels = ", ".join(f"{number:,} {level}" for level, number in found.levels.items() if number)
    print(f"{counted(found.files, 'file')}{f': {levels}' if levels else ''}.")
    if found.dismissed:
        print(f"Dismissed, and counted here all the same: {counted(found.dismissed, 'file')}.")
    print(
        f"About {found.people:,} {'person' if found.people == 1 else 'people'},",
        f"{found.people_with_private_details:,} with private details.\n",
    )
    if found.holdings:
        rows = [
            (it.label, it.kind, it.whose, f"{it.values:,}", f"{it.files:,}")
            for it in found.holdings
        ]
        print_table(["label", "kind", "whose", "values", "files"], rows)
        print("" if found.lists_all else "Some files hold more values than are counted here.\n")
    print_not_searched(found)
    if found.not_indexed:
        print(f"\nNot in the index, so not counted: {counted(len(found.not_indexed), 'path')}.")
        for path in found.not_indexed:
            print(f"  {printable(path)}")
