"""`drivesift find`."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.not_searched import print_not_searched
from scanner.cli.options import (
    AsJson,
    Database,
    KeyFile,
    ListUnread,
    SettingsFile,
    index_of,
    lines_of,
)
from scanner.cli.output import print_table
from scanner.display import counted, printable

if TYPE_CHECKING:
    from scanner.requests.find_person import FoundFile

SHOWN_PLACES = 5
ONE_WORD = re.compile(r"[^\W\d][^\s\d@]*")

Values = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[VALUE]...",
        help="Names, e-mail addresses, phones or IDs. "
        "With none, or with -, each line of standard input is one.",
    ),
]
StaffList = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A staff list, which adds the number, login and mail."),
]


def find(
    values: Values = None,
    staff: StaffList = None,
    as_json: AsJson = False,
    list_unread: ListUnread = False,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """List the files and places that hold one person's data."""

    index = index_of(settings_file, db=db, key_file=key_file)
    asked = asked_values(values)
    found = index.find(asked, list_unread, staff=staff)
    if as_json:
        print(json.dumps(asdict(found)))
        return
    if found.index_is_empty:
        print("The index holds no files, so nothing was searched. Run `drivesift scan` first.")
        return
    print_staff_fitting(found.staff_fitting)
    print(f"Found in {counted(len(found.matches), 'file')}.")
    _print_files(found.matches, len(asked) > 1)
    if found.weaker:
        print(
            f"\nWeaker matches, perhaps of someone else, in {counted(len(found.weaker), 'file')}."
        )
        _print_files(found.weaker, len(asked) > 1)
    print()
    print_not_searched(found)


def asked_values(values: list[str] | None) -> list[str]:
    given = _with_names_joined(values or ["-"])
    return [each for value in given for each in (_typed() if value == "-" else [value])]


def print_staff_fitting(number: int | None) -> None:
    if number == 0:
        print("The person is not on the staff list, so it added nothing.")
    elif number and number > 1:
        print(f"{number} people on the staff list have this name. Add a number, login or address.")


def _with_names_joined(values: list[str]) -> Iterator[str]:
    """Join neighbouring words, so that `find Jan Novák` asks for one name and not every Jan."""
    for is_word, run in groupby(values, lambda value: bool(ONE_WORD.fullmatch(value))):
        each = list(run)
        yield from [" ".join(each)] if is_word else each


def _typed() -> list[str]:
    if sys.stdin.isatty():
        print("Type a value on each line, and then an empty line.", file=sys.stderr)
        return list(iter(lambda: sys.stdin.readline().strip(), ""))
    return lines_of(sys.stdin.buffer.read())


def _print_files(files: "list[FoundFile]", is_numbered: bool) -> None:
    rows = []
    for file in files:
        is_weak = file.places[0].match.is_weak
        places = [place for place in file.places if place.match.is_weak == is_weak]
        how = (f"{it.match} (#{it.value})" if is_numbered else it.match for it in places)
        where = [each for each in dict.fromkeys(place.location for place in places) if each]
        if len(where) > SHOWN_PLACES:
            where[SHOWN_PLACES:] = [f"and {len(where) - SHOWN_PLACES:,} more"]
        rows.append(
            (printable(file.path), file.level, ", ".join(dict.fromkeys(how)), "; ".join(where))
        )
    if rows:
        print()
        print_table(["file", "level", "by", "at"], rows)
