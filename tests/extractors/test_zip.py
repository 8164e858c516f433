from io import BytesIO
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from extractors import Place, Status
from extractors.limits import ALWAYS_UNPACKED_BYTES, MAX_NESTING
from tests.extractors.reading import read
from tests.files import docx_file, ole_file, pdf_file, png_file, unzipped, xlsx_file, zip_file


def nested(levels: int) -> bytes:
    data = b"Hello"
    for _ in range(levels):
        data = zip_file({"inner": data})
    return data


def test_places_lead_through_nested_archives() -> None:
    inner = zip_file({"2021.xlsx": xlsx_file({"Staff": [("Name",), ("Jiří",)]})})
    place = read(zip_file({"old/pay.zip": inner}), "all.zip").place_of("Jiří")
    assert place == Place(("old/pay.zip", "2021.xlsx"), "Staff", spot="A2")


def test_every_unread_member_is_a_gap_and_stops_no_other() -> None:
    members = {
        "folder/": b"",
        "__MACOSX/._scan.png": b"\0\5\x16\7",
        "locked.txt": b"Secret",
        "scan.png": png_file(),
        "old.doc": ole_file("WordDocument"),
        "cut.docx": docx_file("Hello")[:999],
        "last.txt": b"Hello",
    }
    reading = read(zip_file(members, encrypted=["locked.txt"]), "all.zip")
    assert reading.text == "Hello"
    assert reading.unread == [
        (Status.ENCRYPTED, ("locked.txt",)),
        (Status.NEEDS_OCR, ("scan.png",)),
        (Status.UNSUPPORTED, ("old.doc",)),
        (Status.FAILED, ("cut.docx",)),
    ]


def test_compression_that_cannot_be_bounded_is_not_unpacked() -> None:
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "Hello")
    assert read(buffer.getvalue(), "a.zip").unread == [(Status.UNSUPPORTED, ("a.txt",))]


def test_nesting_limit() -> None:
    assert read(nested(MAX_NESTING), "a.zip").text == "Hello"
    too_deep = ("inner",) * (MAX_NESTING + 1)
    assert read(nested(MAX_NESTING + 1), "a.zip").unread == [(Status.TOO_LARGE, too_deep)]


def test_member_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.limits.MAX_MEMBERS", 3)
    reading = read(zip_file({f"{letter}.txt": letter for letter in "abcdef"}), "a.zip")
    assert (reading.text, reading.unread) == ("abc", [(Status.TOO_LARGE, ())])


def test_a_bomb_is_not_unpacked() -> None:
    bomb = zip_file({"bomb.txt": b"a" * (ALWAYS_UNPACKED_BYTES + 1), "last.txt": "Hello"})
    reading = read(bomb, "a.zip")
    assert (reading.text, reading.unread) == ("Hello", [(Status.TOO_LARGE, ("bomb.txt",))])


@pytest.mark.parametrize("part", ["xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"])
def test_office_parts_count_as_unpacked(monkeypatch: pytest.MonkeyPatch, part: str) -> None:
    monkeypatch.setattr("extractors.limits.MAX_UNPACKED_BYTES", 100_000)
    parts = unzipped(xlsx_file({"Sheet": [("Hello",)]}))
    parts[part] = parts.get(part, b"<sst/>") + b" " * 100_000
    assert read(zip_file(parts), "a.xlsx").unread == [(Status.TOO_LARGE, ())]


def test_of_members_too_large_for_memory_text_is_streamed(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.unpacking.HEAD_BYTES", 9)
    monkeypatch.setattr("extractors.unpacking.MAX_IN_MEMORY_BYTES", 9)
    reading = read(zip_file({"a.csv": "Jana,Brno", "a.pdf": pdf_file("Hello")}), "a.zip")
    assert (reading.text, reading.unread) == ("Jana\tBrno\n", [(Status.TOO_LARGE, ("a.pdf",))])
