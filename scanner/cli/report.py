"""`drivesift report`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import Database, SettingsFile, index_of
from scanner.display import counted, printable


def report(
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Ends in .html, .xlsx, .csv or .json.", readable=False),
    ],
    db: Database = None,
    folder: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Only this folder.")
    ] = None,
    owner: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this owner's files.")
    ] = None,
    level: Annotated[
        list[str] | None,
        typer.Option(
            metavar="high|medium|low|none|unread|dismissed",
            help="List this level, not the flagged files.",
        ),
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="List files with this label or kind.")
    ] = None,
    settings_file: SettingsFile = None,
) -> None:
    """Write the audit report, or a worklist. Each filter may be repeated."""
    from scanner import Selection

    selection = Selection(folder or (), level or (), label or (), owner or ())
    totals = index_of(settings_file, db=db).write_report(out, selection)
    dismissed = f"; {totals['dismissed']:,} dismissed" if totals["dismissed"] else ""
    print(
        f"Wrote {printable(str(out))}: of {counted(totals['files'], 'file')},",
        f"{totals['listed']:,} {'flagged' if selection.lists_flagged else 'selected'}",
        f"and {totals['unread']:,} unread{dismissed}.",
    )
