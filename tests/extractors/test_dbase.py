"""dBase and FoxPro tables."""

import struct
from pathlib import Path

import pytest

from extractors import Block, Gap, Status, extract
from tests.extractors.reading import read
from tests.extractors.samples.dbf import dbf_file

COLUMNS = [("NAME", "C", 30), ("BORN", "D", 8)]
ROWS = [(b"Ilse Brandt", b"19810417"), (b"Otto Lenz", b"19751202")]
CZECH = ["Růžena Dvořáková", "Jiří Šťastný", "Přemysl Čížek", "Žofie Křížová", "Oldřich Bělský"]
NOTE = b"Long absence. " * 50 + b"Back in May."


def test_records_are_a_table() -> None:
    block = read(dbf_file(COLUMNS, ROWS), "staff").block_with("Ilse")
    assert block.text == "Ilse Brandt\t1981-04-17\nOtto Lenz\t1975-12-02\n"
    assert (block.headers, block.place.hidden) == (("NAME", "BORN"), False)


def test_deleted_records_are_hidden_content() -> None:
    reading = read(dbf_file(COLUMNS, ROWS, deleted={0}), "a.dbf")
    place = reading.place_of("Ilse")
    assert (place.part, place.hidden, reading.gaps) == ("deleted rows", True, [])
    assert not reading.place_of("Otto").hidden


def test_records_behind_the_last_one_are_hidden_content() -> None:
    data = dbf_file(COLUMNS, ROWS)
    assert read(data[:4] + b"\1" + data[5:], "a.dbf").place_of("Otto").hidden


@pytest.mark.parametrize(
    ("encoding", "driver"), [("cp852", 0x64), ("cp1250", 0xC8), ("utf-8", 3), ("cp1250", 0)]
)
def test_the_encoding_is_declared_or_found(encoding: str, driver: int) -> None:
    data = dbf_file(COLUMNS[:1], [[name.encode(encoding)] for name in CZECH], driver=driver)
    assert read(data, "a.dbf").text.splitlines()[1:] == CZECH


def test_binary_fields_of_visual_foxpro() -> None:
    columns = [("ID", "I", 4), ("PAY", "Y", 8), ("RATE", "B", 8), ("AT", "T", 8), ("V", "V", 9)]
    numbers = [("<i", 90417), ("<q", 512_005_000), ("<d", 1.5), ("<II", 2_451_545, 3_600_000)]
    row = [*(struct.pack(*each) for each in numbers), b"Ilse    \4"]
    text = read(dbf_file(columns, [row], version=0x32), "a.dbf").text
    assert text.splitlines()[1] == "90417\t51200.5\t1.5\t2000-01-01 01:00:00\tIlse"


@pytest.mark.parametrize(
    ("version", "ending", "header", "memo"),
    [
        (0x83, "dbt", b"", NOTE + b"\x1a\x1a"),
        (0x8B, "DBT", b"", b"\xff\xff\x08\0" + struct.pack("<I", len(NOTE) + 8) + NOTE),
        (0xF5, "fpt", bytes(6) + b"\2\0", struct.pack(">II", 1, len(NOTE)) + NOTE),
    ],
    ids=["dBase III", "dBase IV", "FoxPro"],
)
def test_memos_are_read_from_the_file_beside_the_table(
    tmp_path: Path, version: int, ending: str, header: bytes, memo: bytes
) -> None:
    table = tmp_path / "staff.dbf"
    table.write_bytes(dbf_file([("NOTE", "M", 10)], [[b"1".rjust(10)], [b""]], version=version))
    table.with_suffix(f".{ending}").write_bytes(header.ljust(512, b"\0") + memo + b"left over")
    with table.open("rb") as file:
        items = list(extract(file, table.name).items)
    assert not any(isinstance(item, Gap) for item in items)
    text = "".join(item.text for item in items if isinstance(item, Block))
    assert text == f"NOTE\n{NOTE.decode()}\n"


@pytest.mark.parametrize(("block", "unread"), [(b"1", [(Status.FAILED, ())]), (b"", [])])
def test_a_missing_memo_file_is_a_gap_if_a_record_needs_it(block: bytes, unread: list) -> None:
    data = dbf_file([COLUMNS[0], ("NOTE", "M", 10)], [[b"Ilse", block]], version=0x83)
    reading = read(data, "a.dbf")
    assert ("Ilse" in reading.text, reading.unread) == (True, unread)


def test_an_encrypted_table_is_named_so() -> None:
    data = dbf_file(COLUMNS, ROWS)
    assert read(data[:15] + b"\1" + data[16:], "a.dbf").unread == [(Status.ENCRYPTED, ())]
