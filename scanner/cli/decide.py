"""`drivesift decide`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli import options
from scanner.cli.options import Author, Database, KeyFile, SettingsFile, index_of, selection_of
from scanner.cli.output import print_table
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner import Decision

DECISIONS = "confirmed|false-alarm|approved|assigned|fixed|open"
COLUMNS = ["number", "decision", "about", "author", "created (UTC)", "note", "undone by"]


def decide(
    decision: Annotated[str | None, typer.Argument(metavar=f"[{DECISIONS}]")] = None,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH...]", help="Files and folders.")
    ] = None,
    note: Annotated[str, typer.Option(help="Why. Stored as you type it.")] = "",
    until: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The last day of an approval.")
    ] = None,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="To whom it is assigned.")] = None,
    author: Author = None,
    show: Annotated[
        bool, typer.Option("--list", help="List all decisions, or those about one PATH.")
    ] = False,
    undo: Annotated[
        list[int] | None, typer.Option(metavar="NUMBER", help="Take a decision back.")
    ] = None,
    folder: options.Folders = None,
    level: options.Levels = None,
    label: options.Labels = None,
    owner: options.Owners = None,
    type_: options.Types = None,
    exposure: options.Exposures = None,
    older_than: options.OlderThan = None,
    state: options.States = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Record a decision about files, folders, or the files that the filters select."""
    selection = selection_of(folder, level, label, owner, type_, exposure, older_than, state)
    index = index_of(settings_file, db=db, key_file=key_file)
    is_filtered = bool(selection.folders or selection.filters)
    if show and not (paths or undo or is_filtered):  # so its one argument is a path
        print_table(COLUMNS, map(_row, index.decisions(decision)))
    elif undo and not (show or decision or is_filtered):
        for number in undo:
            print(f"Undid {described(index.undo_decision(number, author))}")
    elif decision and bool(paths) != is_filtered and not (show or undo):
        made = index.decide(
            paths or selection, decision, author=author, note=note, until=until, assignee=to
        )
        print(f"Made {described(made)}")
    else:
        raise UsageError("give a decision with either paths or filters, or else --list or --undo")


def described(decision: "Decision") -> str:
    return printable(f"decision {decision.number}: {_what(decision)}, for {_about(decision)}")


def _what(decision: "Decision") -> str:
    until = f" until {decision.until}" if decision.until else ""
    assignee = f" to {decision.assignee}" if decision.assignee else ""
    return decision.decision.replace("_", " ") + until + assignee


def _about(decision: "Decision") -> str:
    if decision.scope in ("file", "value"):
        return f"the {decision.scope} {decision.subject}"
    return counted(decision.files, "file") + f" in {decision.subject}" * bool(decision.subject)


def _row(it: "Decision") -> tuple[object, ...]:
    return it.number, _what(it), _about(it), it.author, it.created, it.note, it.undone_by
