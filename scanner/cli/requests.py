"""What `find` and `scope` share: lists from a file, and saying what was not searched."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.terminal import counted, print_table
from scanner.errors import UsageError

if TYPE_CHECKING:
    from dbs.index.search_keys import Doubt

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ListUnread = Annotated[
    bool, typer.Option("--list-unread", help="Name each file that was not searched in full.")
]
SAYS = {
    "unread": "unread",
    "partly_read": "read only in part",
    "stale": "changed or out of reach since the last reading",
    "too_many_values": "with more values than the index keeps",
    "needs_scan": "read by an earlier version, and in need of a new scan",
}


def lines_of(content: bytes) -> list[str]:
    """In UTF-8, or in the UTF-16 that PowerShell writes. Blank lines are left out."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogateescape")
    except UnicodeDecodeError:
        raise UsageError("the list is not valid text") from None
    return [line.removesuffix("\r") for line in text.split("\n") if line.strip()]


def print_not_searched(counts: "Mapping[Doubt, int]", listed: "Mapping[str, Doubt]") -> None:
    total = sum(counts.values())
    if not total:
        print("Every file was searched in full.")
        return
    hint = "" if listed else " (--list-unread names them)"
    print(f"{counted(total, 'file')} could not be searched in full{hint}:")
    for doubt, number in counts.items():
        if number:
            print(f"  {number:,} {SAYS[doubt]}")
    if listed:
        print()
        print_table(
            ["not searched in full", "why"], [(at, SAYS[why]) for at, why in listed.items()]
        )
