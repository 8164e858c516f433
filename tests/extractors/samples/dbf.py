import struct
from collections.abc import Container, Sequence

Column = tuple[str, str, int]  # name, type and length


def dbf_file(
    columns: Sequence[Column],
    rows: Sequence[Sequence[bytes]],
    deleted: Container[int] = (),
    version: int = 3,
    driver: int = 0,
) -> bytes:
    fields = b"".join(
        struct.pack("<11sc4xH14x", name.encode(), type.encode(), length)
        for name, type, length in columns
    )
    sizes = len(rows), 32 + len(fields) + 1, 1 + sum(length for *_, length in columns)
    records = b"".join(
        (b"*" if number in deleted else b" ")
        + b"".join(value.ljust(length) for value, (*_, length) in zip(row, columns, strict=True))
        for number, row in enumerate(rows)
    )
    header = struct.pack("<4BIHH17xB2x", version, 124, 3, 9, *sizes, driver)
    return header + fields + b"\r" + records + b"\x1a"


def sample(text: str) -> bytes:
    data = text.encode()
    return dbf_file([("ID", "N", 4), ("NOTE", "C", len(data))], [(b"   1", data)])
