"""`drivesift forget`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.terminal import Database, KeyFile, SettingsFile
from scanner.display import counted


def forget(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A root, mount or folder.", readable=False)
    ],
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Drop the rows of files that are gone for good, which an outage would keep."""
    from scanner.indexing import forgetting
    from scanner.settings import load_settings

    dropped = forgetting.forget(path, load_settings(settings_file, db=db, key_file=key_file))
    print(f"Forgot {counted(dropped, 'file')}.")
