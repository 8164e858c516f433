"""Prints which files and folders `find` and `scope` could not search."""

from typing import TYPE_CHECKING

from scanner.cli.output import print_table
from scanner.display import counted, printable

if TYPE_CHECKING:
    from scanner.requests.breach_scope import Scope
    from scanner.requests.find_person import Found


def print_not_searched(answer: "Found | Scope") -> None:
    from scanner.requests.find_person import NOT_SEARCHED

    listed, folders = answer.not_searched_files, answer.not_searched_folders
    if total := sum(answer.not_searched.values()):
        hint = "" if listed else " (--list-unread names them)"
        print(f"{counted(total, 'file')} could not be searched in full{hint}:")
    elif not folders:
        print("Every file in the index was searched in full.")
    for doubt, number in answer.not_searched.items():
        if number:
            print(f"  {number:,} {NOT_SEARCHED[doubt]}")
    if folders:
        print(f"Files may be missing from the index in {counted(len(folders), 'folder')}:")
    for folder, why in folders.items():
        print(printable(f"  {folder}: {why}"))
    if listed:
        print()
        print_table(
            ["file", "why"],
            [(printable(path), NOT_SEARCHED[doubt]) for path, doubt in listed.items()],
        )
