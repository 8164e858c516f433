"""Files that are not read, but are named for what they are."""

import pytest

from extractors import Status
from tests.extractors.reading import read

SQL_SERVER = "Microsoft SQL Server".encode("utf-16-le")


@pytest.mark.parametrize(
    ("head", "format", "kind"),
    [
        (b"TAPE\0\0\3\0\x8c\0" + bytes(84) + SQL_SERVER, "sql server backup", "a database backup"),
        (b"TAPE\0\0\3\0\x8c\0", "windows backup", "a backup of a computer"),
        (b"PGDMP\1\x0e\0\4\x08\1", "postgresql dump", "a database backup"),
        (b"\1\x0f\0\0\x08\2", "sql server data", "a database"),
        (b"\x12\x34\x56\x78\xef\xcd\xab\x89\x20\6", "ese", "a database"),
        (b"\xcf\xad\x12\xfe\xc5\xfd\x74\x6f", "outlook express", "a mail store"),
        (b"vhdxfile", "vhdx", "a disk image"),
        (bytes(32_768) + b"\1CD001\1", "iso", "a disk image"),
        (b"MSCF" + bytes(56) + b"Staff.one\0", "onenote package", "a notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_store_of_data_is_named_by_its_signature(head: bytes, format: str, kind: str) -> None:
    reading = read(head + bytes(999), "old.bak")
    assert (reading.format, reading.unread) == (format, [(Status.UNSUPPORTED, ())])
    assert reading.gaps[0].reason == f"{kind} that is not read: {format}"


@pytest.mark.parametrize(
    ("head", "format", "kind"),
    [
        (b"\3\xd9\xa2\x9a\x67\xfb\x4b\xb5", "keepass", "a password vault"),
        (b"PWS3", "password safe", "a password vault"),
        (b"\xfe\xed\xfe\xed\0\0\0\2", "java key store", "a key store"),
        (b"\xeb\x58\x90-FVE-FS-", "bitlocker", "an encrypted disk image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_vault_is_encrypted(head: bytes, format: str, kind: str) -> None:
    reading = read(head + bytes(999), "file")
    assert (reading.format, reading.unread) == (format, [(Status.ENCRYPTED, ())])
    assert reading.gaps[0].reason.startswith(kind)


@pytest.mark.parametrize(
    "opening", ["TAPE", "PWS3", "PGDMP", "KDMV", "kych", "vhdxfile", "MSSQLBAK", "$FL2", "0123"]
)
def test_a_text_that_opens_like_a_signature_is_read(opening: str) -> None:
    text = f"{opening} is what the label says. Ask Ilse Brandt.\n" * 9
    assert read(text.encode(), "note").text == text


def test_zeros_are_no_database() -> None:
    assert read(bytes(40_000), "file").format == "unknown"
