"""What `find` and `scope` share: lists from a file, and saying what was not searched."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.terminal import print_table
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner.requests.breach_scope import Scope
    from scanner.requests.find_person import Found

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ListUnread = Annotated[
    bool, typer.Option("--list-unread", help="Name each file that was not searched in full.")
]
SAYS = {
    "unread": "unread",
    "partly_read": "read only in part",
    "stale": "changed or out of reach since the last reading",
    "too_many_values": "with more values than the index keeps",
}


def lines_of(content: bytes) -> list[str]:
    """In UTF-8, or in the UTF-16 that PowerShell writes. Blank lines are left out."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogateescape")
    except UnicodeDecodeError:
        raise UsageError("the list is not valid text") from None
    return [line.removesuffix("\r") for line in text.split("\n") if line.strip()]


def print_not_searched(answer: "Found | Scope") -> None:
    listed, folders = answer.not_searched_files, answer.not_searched_folders
    if total := sum(answer.not_searched.values()):
        hint = "" if listed else " (--list-unread names them)"
        print(f"{counted(total, 'file')} could not be searched in full{hint}:")
    elif not folders:
        print("Every file in the index was searched in full.")
    for doubt, number in answer.not_searched.items():
        if number:
            print(f"  {number:,} {SAYS[doubt]}")
    if folders:
        print(f"Files may be missing from the index in {counted(len(folders), 'folder')}:")
    for folder, why in folders.items():
        print(printable(f"  {folder}: {why}"))
    if listed:
        print()
        print_table(
            ["file", "why"], [(printable(path), SAYS[doubt]) for path, doubt in listed.items()]
        )
