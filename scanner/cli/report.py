"""`drivesift report`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import options
from scanner.cli.options import Database, SettingsFile, index_of, selection_of
from scanner.display import counted, printable


def report(
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Ends in .html, .xlsx, .csv or .json.", readable=False),
    ],
    db: Database = None,
    folder: options.Folders = None,
    level: options.Levels = None,
    label: options.Labels = None,
    owner: options.Owners = None,
    type_: options.Types = None,
    exposure: options.Exposures = None,
    older_than: options.OlderThan = None,
    state: options.States = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Show the progress from this day on.")
    ] = None,
    client: Annotated[str, typer.Option(metavar="NAME", help="Whom the report is for.")] = "",
    auditor: Annotated[str, typer.Option(metavar="NAME", help="Whom it is from.")] = "",
    summary: Annotated[
        bool, typer.Option("--summary", help="Write only a summary that prints on two pages.")
    ] = False,
    settings_file: SettingsFile = None,
) -> None:
    """Write the audit report, or a worklist. Each filter may be repeated."""
    selection = selection_of(folder, level, label, owner, type_, exposure, older_than, state)
    totals = index_of(settings_file, db=db).write_report(
        out, selection, since=since, client=client, auditor=auditor, summary=summary
    )
    dismissed = f"; {totals['dismissed']:,} dismissed" if totals["dismissed"] else ""
    print(
        f"Wrote {printable(str(out))}: of {counted(totals['files'], 'file')},",
        f"{totals['listed']:,} {'flagged' if selection.lists_flagged else 'selected'}",
        f"and {totals['unread']:,} unread{dismissed}.",
    )
