import gzip
import zipfile

import pytest

from scanner import inspect_file, scan

INVOICE = "Invoice 4471\nDue date: 30 April 2024\nSubtotal 100.00\nVAT 20.00\n"
NEARLY_AN_INVOICE = "Invoice 4471\nTotal 120.00\n"
SCHEMA = "CREATE TABLE part (id int, name text);\n"
DUMP = SCHEMA + "INSERT INTO part VALUES (1, 'bolt'), (2, 'nut');\n"
STATEMENT = """:20:4471
:25:NL91ABNA0417164300
:28C:12/1
:60F:C240301EUR1200,00
:61:2403030303D31,00NTRFNONREF
:86:Water
:62F:C240303EUR1169,00
"""
HL7 = "MSH|^~\\&|LAB||WARD||20240301||ADT^A01|1|P|2.5\r"


@pytest.fixture
def types(drive, settings, sql):
    def types():
        scan(drive, settings)
        rows = sql("SELECT path, type FROM documents")
        return {path[len(str(drive)) + 1 :]: type_ for path, type_ in rows}

    return types


@pytest.mark.index_in("sqlite", "postgres")
def test_a_type_from_a_name_goes_with_that_name_and_not_with_the_content(drive, types):
    for name in ("invoice 1.txt", "scan 1.txt"):  # the second is answered from the cache
        (drive / name).write_text(NEARLY_AN_INVOICE)
    (drive / "a.txt").write_text(INVOICE)
    assert types() == {"a.txt": "invoice", "invoice 1.txt": "invoice", "scan 1.txt": None}

    (drive / "invoice 1.txt").rename(drive / "scan 2.txt")
    (drive / "scan 1.txt").rename(drive / "invoice 2.txt")
    (drive / "a.txt").rename(drive / "cv.txt")
    assert types() == {"cv.txt": "invoice", "invoice 2.txt": "invoice", "scan 2.txt": None}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt.gz", gzip.compress(INVOICE.encode()), "invoice"),
        ("a.sql", SCHEMA.encode(), None),
        ("a.sql.gz", gzip.compress(DUMP.encode()), "database"),
        ("a.eml", f"From: a@norland.example\nSubject: Invoice\n\n{INVOICE}".encode(), "mail"),
        ("a.kdbx", b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5" + bytes(200), "credentials"),
        ("invoice.txt", b"", None),
        ("a.mht", b"From: <Saved by a browser>\nSubject: Vans\nMIME-Version: 1.0\n\nVans\n", None),
        ("a.sta", STATEMENT.encode(), "bank_statement"),
        ("a.hl7", f"{HL7}PID|1||4471||Voss^Harriet||19880514\r".encode(), "medical_record"),
        ("b.hl7", f"{HL7}MFI|LOC||UPD\r".encode(), None),
    ],
    ids=[
        "compressed",
        "schema",
        "dump",
        "mail",
        "unread vault",
        "empty",
        "page",
        "mt940",
        "hl7",
        "codes",
    ],
)
def test_a_format_may_settle_the_type(drive, name, content, expected):
    (drive / name).write_bytes(content)
    assert inspect_file(drive / name).type == expected


def test_an_archive_does_not_take_the_type_of_its_first_member(drive):
    with zipfile.ZipFile(drive / "all.zip", "w") as archive:
        archive.writestr("a.txt", INVOICE)
        archive.writestr("b.txt", "Where to park")
    assert inspect_file(drive / "all.zip").type is None
