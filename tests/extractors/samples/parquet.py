from collections.abc import Mapping
from io import BytesIO


def parquet_file(columns: Mapping[str, object], **options: object) -> bytes:
    import pyarrow.parquet

    buffer = BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer, **options)
    return buffer.getvalue()


def sample(text: str) -> bytes:
    return parquet_file({"id": [1], "note": [text]})
