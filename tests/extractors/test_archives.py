import gzip
import lzma
import random
import tracemalloc
from importlib import import_module
from io import BytesIO

import py7zr
import pytest

from extractors import Place, Status, extract
from tests.extractors.reading import read
from tests.extractors.samples.tar import tar_file
from tests.files import xlsx_file, zip_file

archive_file = import_module("tests.extractors.samples.7z").archive_file

PACKERS = {
    "7z": archive_file,
    "tar": tar_file,
    "tgz": lambda members: gzip.compress(tar_file(members), 1),
    "zip": zip_file,
}


def numbers(count: int) -> bytes:
    chance = random.Random(count)
    return "".join(f"{chance.random()}{' ' * 80}\n" for _ in range(count)).encode()


def test_places_lead_through_every_kind_of_archive() -> None:
    inner = archive_file({"2021.xlsx": xlsx_file({"Staff": [("Name",), ("Jiří",)]})})
    place = read(gzip.compress(tar_file({"old/mzdy-září.7z": inner})), "all.tgz").place_of("Jiří")
    assert place == Place(("all.tar", "old/mzdy-září.7z", "2021.xlsx"), "Staff", spot="A2")


def test_a_compressed_file_is_known_by_its_inner_ending() -> None:
    block = read(gzip.compress(b"name;town\nJana;Brno\n"), "staff.csv.gz").block_with("Jana")
    assert (block.headers, block.place.members) == (("name", "town"), ("staff.csv",))


@pytest.mark.parametrize("kind", PACKERS)
def test_large_members_stream_and_unread_ones_are_passed(
    monkeypatch: pytest.MonkeyPatch, kind: str
) -> None:
    monkeypatch.setattr("extractors.archives.unpacking.HEAD_BYTES", 20_000)
    monkeypatch.setattr("extractors.archives.unpacking.MAX_IN_MEMORY_BYTES", 30_000)
    text = numbers(999) + "Jiří".encode()
    members = {"a.txt": text, "b.pdf": b"%PDF-" + text, "empty": b"", "c.txt": b"End"}
    reading = read(PACKERS[kind](members), f"all.{kind}")
    assert reading.text == text.decode() + "\nEnd"
    assert [(gap.status, gap.place.members[-1]) for gap in reading.gaps] == [
        (Status.TOO_LARGE, "b.pdf")
    ]


@pytest.mark.parametrize("kind", PACKERS)
def test_memory_does_not_grow_with_a_member(monkeypatch: pytest.MonkeyPatch, kind: str) -> None:
    monkeypatch.setattr("extractors.archives.unpacking.HEAD_BYTES", 100_000)
    read(PACKERS[kind]({"a.txt": b"Hello"}), "all")  # loads what is imported lazily
    text = numbers(1000) * 120
    file = BytesIO(PACKERS[kind]({"a.txt": text}))
    tracemalloc.start()
    size = sum(len(block.text) for block in extract(file, "all").items)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == len(text)
    assert peak < size / 3


def test_what_comes_before_a_cut_is_read() -> None:
    data = gzip.compress(tar_file({"a.txt": b"Jana\n", "b.txt": numbers(5000)}))
    reading = read(data[: len(data) // 2], "all.tgz")
    assert reading.text.startswith("Jana\n0.")
    assert {gap.status for gap in reading.gaps} == {Status.FAILED}


@pytest.mark.parametrize("kept", [1024, 1100])
def test_a_tar_cut_between_members_is_not_whole(kept: int) -> None:
    reading = read(tar_file({"a.txt": b"Jana", "b.txt": b"Petr"})[:kept], "all.tar")
    assert (reading.text, reading.unread) == ("Jana", [(Status.FAILED, ())])


@pytest.mark.parametrize("method", ["BZIP2", "COPY", "DEFLATE", "LZMA", "PPMD", "ZSTD"])
def test_7z_methods(method: str) -> None:
    filters = [{"id": getattr(py7zr, f"FILTER_{method}")}]
    reading = read(archive_file({"a": numbers(99), "b": b"End"}, filters=filters), "a.7z")
    assert (reading.text, reading.gaps) == (numbers(99).decode() + "End", [])


def test_7z_with_several_solid_blocks() -> None:
    file = BytesIO(archive_file({"a": b"Jana ", "empty": b"", "b": b"Petr "}))
    with py7zr.SevenZipFile(file, "a") as archive:
        archive.writestr(b"Olga", "c")
    assert read(file.getvalue(), "a.7z").text == "Jana Petr Olga"


@pytest.mark.parametrize("hides_names", [False, True])
def test_7z_with_a_password(hides_names: bool) -> None:
    data = archive_file({"a": b"Jana", "b": b"Petr"}, password="x", header_encryption=hides_names)
    reading = read(data, "a.7z")
    assert (reading.text, {gap.status for gap in reading.gaps}) == ("", {Status.ENCRYPTED})


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lambda data: lzma.compress(data, preset=0),
        lambda data: gzip.compress(gzip.compress(data, 1)),
        lambda data: zip_file({str(n): data[: len(data) // 50] for n in range(50)}),
    ],
    ids=["gzip", "xz", "gzip twice", "zip of small members"],
)
def test_a_bomb_gives_no_text_to_scan(monkeypatch: pytest.MonkeyPatch, pack) -> None:
    monkeypatch.setattr("extractors.limits.ALWAYS_UNPACKED_BYTES", 7_000_000)
    reading = read(pack(b"Jan Novak 12 " * 700_000), "bomb")
    assert (reading.text, {gap.status for gap in reading.gaps}) == ("", {Status.TOO_LARGE})


def test_a_repetitive_file_within_the_limit_is_read_whole() -> None:
    text = "Jan Novak 12 " * 100_000
    assert read(gzip.compress(text.encode()), "log.gz").text == text
