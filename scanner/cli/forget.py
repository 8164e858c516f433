"""`drivesift forget`."""

from typing import Annotated

import typer

from scanner.cli.options import Database, KeyFile, SettingsFile, index_of
from scanner.display import counted


def forget(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A root, mount or folder.")],
    excluded: Annotated[
        bool, typer.Option("--excluded", help="Only those of files that the last walk excluded.")
    ] = False,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Drop the rows of files that are gone for good or now excluded."""

    dropped = index_of(settings_file, db=db, key_file=key_file).forget(path, excluded)
    print(f"Forgot {counted(dropped, 'file')}.")
