"""`drivesift retention` and `drivesift inventory`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import options
from scanner.cli.options import Database, SettingsFile, index_of, selection_of
from scanner.cli.output import print_table
from scanner.display import counted, printable

FILES_SHOWN = 20


def retention(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the overdue files to a .csv.", readable=False),
    ] = None,
    db: Database = None,
    folder: options.Folders = None,
    level: options.Levels = None,
    label: options.Labels = None,
    owner: options.Owners = None,
    type_: options.Types = None,
    exposure: options.Exposures = None,
    state: options.States = None,
    settings_file: SettingsFile = None,
) -> None:
    """List the files that are kept for longer than the settings' retention rules allow."""
    from scanner.retention import Standing

    selection = selection_of(folder, level, label, owner, type_, exposure, None, state)
    index = index_of(settings_file, db=db)
    found = index.retention(selection, out)
    rules = [
        (number, " ".join(rule.types) or "any", rule.folder or "any", rule.period, *counts)
        for number, rule in enumerate(index.settings.retention, 1)
        for counts in [[f"{found.rules[number][each]:,}" for each in Standing]]
    ]
    print_table(["rule", "types", "folder", "keep", *Standing], rules)
    print()
    if found.overdue and not out:
        shown = found.overdue[:FILES_SHOWN]
        rows = [(it.path, it.type, it.keep_until, it.rule, it.hold) for it in shown]
        print_table(["path", "type", "keep until", "rule", "hold"], rows)
        print()
    held = sum(bool(file.hold) for file in found.overdue)
    total = f"{counted(len(found.overdue), 'overdue file')}, {held:,} under a legal hold."
    if out:
        print(f"Wrote {printable(str(out))}: {total}")
    else:
        print(total + " --out FILE.csv lists them all." * (len(found.overdue) > FILES_SHOWN))


def inventory(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Ends in .xlsx or .csv.", readable=False)
    ],
    depth: Annotated[
        int, typer.Option(min=0, metavar="N", help="Levels of subfolders that get their own rows.")
    ] = 1,
    db: Database = None,
    folder: options.Folders = None,
    level: options.Levels = None,
    owner: options.Owners = None,
    type_: options.Types = None,
    settings_file: SettingsFile = None,
) -> None:
    """Draft a record of processing activities (GDPR Article 30), by folder and type."""
    selection = selection_of(folder, level, None, owner, type_, None, None, None)
    rows = index_of(settings_file, db=db).write_inventory(out, selection, depth)
    print(f"Wrote {printable(str(out))}: {counted(rows, 'row')} to check and complete.")
