"""`drivesift status`."""

import json
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.options import Database, SettingsFile, index_of
from scanner.cli.output import Exit
from scanner.display import counted, printable

if TYPE_CHECKING:
    from scanner import WatchStatus


def status(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH...]", help="Watched folders, if not all."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One object a line.")] = False,
    db: Database = None,
    settings_file: SettingsFile = None,
) -> None:
    """Tell how the watcher is. Exits with 0 if well, 1 if in trouble, 3 if not running."""
    from scanner.sync.heartbeat import WatchState

    found = index_of(settings_file, db=db).status(paths or ())
    for each in found:
        print(json.dumps(vars(each), default=_utc) if as_json else _described(each))
    if not found and not as_json:
        print("No folder has been watched with this index.")
    if not found or any(each.state == WatchState.STOPPED for each in found):
        raise typer.Exit(Exit.NOT_RUNNING)
    if any(each.state == WatchState.STALLED or each.troubles for each in found):
        raise typer.Exit(Exit.IN_TROUBLE)


def _described(status: "WatchStatus") -> str:
    facts = [
        ("Follows by", status.mode),
        ("Backlog", None if status.backlog is None else f"{status.backlog:,}"),
        ("Last full walk", _utc(status.last_walk) if status.last_walk else "none yet"),
        ("Last heard", status.last_heard and _utc(status.last_heard)),
        ("Dismissed", status.dismissed and counted(status.dismissed, "file")),
        *(("Trouble", trouble) for trouble in status.troubles),
    ]
    lines = [f"  {name:<15} {value}" for name, value in facts if value]
    return "\n".join(map(printable, [f"{status.root}: {status.state}", *lines]))


def _utc(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
