from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory


def data_set(writer: str, columns: Mapping[str, Sequence[object]], **options: object) -> bytes:
    import polars
    import pyreadstat

    with TemporaryDirectory() as folder:
        path = Path(folder, "data")
        getattr(pyreadstat, f"write_{writer}")(polars.DataFrame(columns), path, **options)
        return path.read_bytes()


def sample(text: str) -> bytes:
    return data_set("sav", {"id": [1], "note": [text]})
