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
    from scanner.requests.user_scope import UserScope

MOST_LINES = 20


def scope(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Folders and files.")
    ] = None,
    listing: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="A path on each line; - is standard input."),
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the files that this account can read.")
    ] = None,
    as_json: AsJson = False,
    list_unread: ListUnread = False,
    db: Database = None,
    settings_file: SettingsFile = None,
) -> None:
    """Tell about how many people, and which of their data, some files or an account reach."""

    asked = [*(paths or ()), *(_listed(listing) if listing else ())]
    index = index_of(settings_file, db=db)
    if user is None:
        found = index.breach_scope(asked, list_unread)
        print(json.dumps(asdict(found))) if as_json else _print(found)
    else:
        of_user = index.user_scope(user, asked, list_unread)
        print(json.dumps(asdict(of_user))) if as_json else _print_for_user(of_user)


def _listed(name: str) -> list[str]:
    try:
        lines = lines_of(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    # Explorer's "Copy as path" puts each in quotes.
    return [line[1:-1] if line[0] == line[-1] == '"' else line for line in lines]


def _print_for_user(found: "UserScope") -> None:
    for account in found.accounts:
        kind = "" if account.kind == "user" else f" ({account.kind})"
        print(printable(f"Account: {account.name} on {account.on}{kind}"))
    print(f"At the last scan it {'surely ' if found.unknown_files else ''}could read", end=" ")
    _print(found)
    if found.unknown_files:
        print(f"\nWhether it could read {counted(found.unknown_files, 'more file')} is unknown.")
        print(f"With those it would be about {_people(found.people_at_most)}. Not known:")
        for what, number in list(found.unknown.items())[:MOST_LINES]:
            print(printable(f"  {what} ({counted(number, 'file')})"))
    if found.flagged:
        rows = [
            (it.level, f"{it.people:,}", "yes" if it.certain else "unknown", it.path)
            for it in found.flagged[:MOST_LINES]
        ]
        print()
        print_table(["level", "people", "readable", "file"], rows)
        if rest := len(found.flagged) - len(rows):
            print(f"and {counted(rest, 'more flagged file')} (--json lists them all)")


def _people(number: int) -> str:
    return f"{number:,} {'person' if number == 1 else 'people'}"


def _print(found: "Scope") -> None:
    levels = ", ".join(f"{number:,} {level}" for level, number in found.levels.items() if number)
    print(f"{counted(found.files, 'file')}{f': {levels}' if levels else ''}.")
    if found.dismissed:
        print(f"Dismissed, and counted here all the same: {counted(found.dismissed, 'file')}.")
    print(
        f"About {_people(found.people)},",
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
