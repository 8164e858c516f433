from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile

import pytest

from extractors import Place, Status
from extractors.limits import ALWAYS_UNPACKED_BYTES, MAX_NESTING
from tests.extractors.reading import read
from tests.files import docx_file, pdf_file, png_file, unzipped, xlsx_file, zip_file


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
        "scan.png": png_file(600),
        "noise.bin": bytes(range(256)),
        "cut.docx": docx_file("Hello")[:999],
        "last.txt": b"Hello",
    }
    reading = read(zip_file(members, encrypted=["locked.txt"]), "all.zip")
    assert reading.text == "Hello"
    assert reading.unread == [
        (Status.ENCRYPTED, ("locked.txt",)),
        (Status.NEEDS_OCR, ("scan.png",)),
        (Status.UNSUPPORTED, ("noise.bin",)),
        (Status.FAILED, ("cut.docx",)),
    ]


def packed(data: bytes, method: int) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        archive.writestr("a.txt", data)
    return buffer.getvalue()


@pytest.mark.parametrize("method", [ZIP_BZIP2, ZIP_LZMA])
def test_other_compression_methods(method: int) -> None:
    text = " ".join(map(str, range(100_000)))
    reading = read(packed(text.encode(), method), "a.zip")
    assert (reading.text, reading.gaps) == (text, [])


@pytest.mark.parametrize("method", [ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA])
def test_no_more_is_unpacked_than_was_declared(method: int) -> None:
    size = 1_000_000
    data = packed(b"a" * size, method).replace(size.to_bytes(4, "little"), b"\x09\0\0\0")
    reading = read(data, "a.zip")
    assert len(reading.text) <= 9
    assert reading.unread == [(Status.FAILED, ("a.txt",))]


def test_nesting_limit() -> None:
    assert read(nested(MAX_NESTING), "a.zip").text == "Hello"
    too_deep = ("inner",) * (MAX_NESTING + 1)
    assert read(nested(MAX_NESTING + 1), "a.zip").unread == [(Status.TOO_LARGE, too_deep)]


def test_member_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.limits.MAX_MEMBERS", 3)
    reading = read(zip_file({f"{letter}.txt": letter for letter in "abcdef"}), "a.zip")
    assert (reading.text, reading.unread) == ("a\nb\nc", [(Status.TOO_LARGE, ())])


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
    monkeypatch.setattr("extractors.archives.unpacking.HEAD_BYTES", 9)
    monkeypatch.setattr("extractors.archives.unpacking.MAX_IN_MEMORY_BYTES", 9)
    reading = read(zip_file({"a.csv": "Jana,Brno", "a.pdf": pdf_file("Hello")}), "a.zip")
    assert (reading.text, reading.unread) == ("Jana\tBrno\n", [(Status.TOO_LARGE, ("a.pdf",))])
