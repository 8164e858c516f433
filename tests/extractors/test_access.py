"""Access databases."""

from datetime import datetime

from pyopenvba.access import Attachment, ColumnSpec

from extractors import Status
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


def test_access_97_is_named() -> None:
    [gap] = read(b"\0\1\0\0Standard Jet DB\0" + bytes(8192), "old.mdb").gaps
    assert (gap.status, "Access 97" in gap.reason) == (Status.UNSUPPORTED, True)


def test_an_encrypted_database_is_named_so() -> None:
    data = bytearray(sample("Hello"))
    data[0x3E] ^= 0x55  # the key of its pages, which is otherwise zero
    assert read(bytes(data), "a.accdb").unread == [(Status.ENCRYPTED, ())]
