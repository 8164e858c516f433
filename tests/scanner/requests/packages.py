"""Reading what is in a package."""

import csv

from extractors import Block, extract
from tests.files import unzipped


def extracted(path):
    with path.open("rb") as file:
        items = extract(file, path.name, False).items
        return "".join(item.text for item in items if isinstance(item, Block))


def raw(path):
    """Give a file's name and its bytes as text, unzipped if it is a ZIP."""
    data = path.read_bytes()
    parts = unzipped(data) if data.startswith(b"PK") else {"": data}
    texts = (f"{name} {part.decode(errors='replace')}" for name, part in parts.items())
    return f" {path.name} {' '.join(texts)} "


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
