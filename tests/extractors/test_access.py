"""Access databases."""

import struct
from datetime import datetime
from pathlib import Path

from pyopenvba.access import AccessDatabase, Attachment, ColumnSpec

from extractors import Place, Status
from tests.extractors.reading import read
from tests.extractors.samples.access import new_database, sample


def test_tables_attachments_lists_queries_and_code_are_read() -> None:
    database = new_database()
    columns = [ColumnSpec("Name", "Text", 40), ColumnSpec("Born", "DateTime")]
    table = database.create_table("Staff", columns)
    table.insert_row({"Name": "Růžena Dvořáková", "Born": datetime(1981, 4, 17)})
    table.add_complex_column("Files")
    database.table("Staff").add_complex_column("Skills", "Text")
    table = database.table("Staff")
    [row] = table.rows()
    table.set_attachments("Files", row["Files"], [Attachment("note.txt", b"On sick leave")])
    table.set_multi_values("Skills", row["Skills"], ["Welding", "Dutch"])
    database.create_query("One", "SELECT Name FROM Staff WHERE Name = 'Otto Lenz'")
    database.add_module("Login", 'Const Word = "tiger-lily-42"')
    reading = read(database.to_bytes(), "staff")
    block = reading.block_with("Růžena")
    assert block.text == "Růžena Dvořáková\t1981-04-17\tnote.txt\tWelding, Dutch\n"
    assert (block.headers[:2], block.place.sheet, reading.gaps) == (("Name", "Born"), "Staff", [])
    assert reading.place_of("sick leave").members == ("Staff/note.txt",)
    assert reading.place_of("Otto Lenz").hidden
    assert reading.place_of("tiger-lily-42").hidden


def staff_database(path: Path, count: int) -> AccessDatabase:
    database = AccessDatabase.create_new(path)
    columns = [("Born", "DateTime"), ("Name", "Text", 40), ("Note", "Memo")]
    table = database.create_table("Staff", [ColumnSpec(*column) for column in columns])
    for number in range(count):
        born = datetime(1900 + number, 1, 1)
        table.insert_row({"Born": born, "Name": f"Šárka {number}", "Note": "Left in May. " * 9})
    return database


def test_the_tables_of_an_mdb_are_read() -> None:
    # As an MDB, it then has no table that lists the columns with several values.
    name = "MSysComplexColumns".encode("utf-16-le")
    data = sample("Ilse")
    assert name in data
    reading = read(data.replace(name, name[:-2] + b"z\0"), "notes.mdb")
    assert (reading.place_of("Ilse"), reading.gaps) == (Place(sheet="Notes", spot="A2"), [])


def test_deleted_rows_are_hidden_and_live_ones_are_read_once(tmp_path: Path) -> None:
    database = staff_database(tmp_path / "a.accdb", 120)
    table = database.table("Staff")
    for identifier, _ in reversed(list(table.rows_with_ids())[10:]):
        table.delete_row(identifier)
    reading = read(database.to_bytes(), "staff")
    assert [reading.text.count(f"Šárka {number}\t") for number in range(120)] == [1] * 120
    assert (reading.place_of("Šárka 9\t").hidden, reading.gaps) == (False, [])
    block = reading.block_with("2019-01-01\tŠárka 119")
    assert block.place == Place(sheet="Staff", part="deleted rows", hidden=True)


def test_a_damaged_value_costs_only_itself(tmp_path: Path) -> None:
    data = staff_database(tmp_path / "a.accdb", 3).to_bytes()
    days = (datetime(1901, 1, 1) - datetime(1899, 12, 30)).days
    reading = read(data.replace(struct.pack("<d", days), struct.pack("<d", 1e99)), "staff")
    assert "\n\tŠárka 1\tLeft in May" in reading.text
    assert ("Šárka 2" in reading.text, reading.unread) == (True, [(Status.FAILED, ())])


def test_access_97_is_named() -> None:
    [gap] = read(b"\0\1\0\0Standard Jet DB\0" + bytes(8192), "old.mdb").gaps
    assert (gap.status, "Access 97" in gap.reason) == (Status.UNSUPPORTED, True)


def test_an_encrypted_database_is_named_so() -> None:
    data = bytearray(sample("Hello"))
    data[0x3E] ^= 0x55  # the key of its pages, which is otherwise zero
    assert read(bytes(data), "a.accdb").unread == [(Status.ENCRYPTED, ())]
