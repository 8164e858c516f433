from pathlib import Path
from tempfile import TemporaryDirectory

from pyopenvba.access import AccessDatabase, ColumnSpec


def new_database() -> AccessDatabase:
    with TemporaryDirectory() as folder:
        return AccessDatabase.create_new(Path(folder, "new.accdb"))


def sample(text: str) -> bytes:
    database = new_database()
    database.create_table("Notes", [ColumnSpec("note", "Memo")]).insert_row({"note": text})
    return database.to_bytes()
