import errno
import random
import subprocess
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import Gap, Status, extract, installed_extras
from extractors.ole.packing import packed
from tests import files
from tests.extractors.damage import corrupted, sample_file, sample_formats
from tests.extractors.reading import quick, read
from tests.extractors.samples.appledouble import RESOURCES, appledouble_file

NAME = "Åsa Öberg"
FORMATS = sample_formats()
NEED_ENDING_OR_OCR = {"csv", "png"}


def sample(format: str) -> bytes:
    return sample_file(format, NAME)


def assert_well_formed(data: bytes, name: str) -> None:
    reading = read(data, name)
    reading.text.encode()
    assert all(NAME not in gap.reason for gap in reading.gaps)


def test_a_stray_byte_in_the_name_of_a_calendars_component_gives_plain_text() -> None:
    assert_well_formed(b"BEGIN:VCALENDAR\r\nBEGIN:\0\x80", "agenda.ics")


@pytest.mark.parametrize("format", sorted(set(FORMATS) - NEED_ENDING_OR_OCR))
@pytest.mark.parametrize("name", ["no ending", "wrong.PDF", "wrong.docx"])
def test_content_decides_the_format(format: str, name: str) -> None:
    reading = read(sample(format), name)
    assert (reading.format, reading.gaps) == (format, [])
    assert NAME in reading.text


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (b"%!PS-Adobe-3.0\n", "postscript"),
        (b"\x37\x7f\x06\x82" + bytes(99), "sqlite log"),
        (bytes(range(256)), "unknown"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(data: bytes, format: str) -> None:
    reading = read(data, "file.txt")
    assert (reading.format, reading.blocks) == (format, [])
    assert reading.gaps == [Gap(Status.UNSUPPORTED, f"the format is not supported: {format}")]


@pytest.mark.parametrize(
    ("data", "name", "format", "status"),
    [
        (files.png_file(600), "scan.jpg", "png", Status.NEEDS_OCR),
        (files.ole_file("EncryptedPackage"), "pay.xlsx", "xlsx", Status.ENCRYPTED),
        (b"-----BEGIN PGP MESSAGE-----\n\nhQEMA", "pay.asc", "pgp", Status.ENCRYPTED),
        (bytes(999), "wiped.docx", "docx", Status.FAILED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(data: bytes, name: str, format: str, status: Status) -> None:
    reading = read(data, name)
    assert (reading.format, reading.blocks, reading.unread) == (format, [], [(status, ())])


@pytest.mark.parametrize(
    ("format", "library"),
    [("parquet", "arro3"), ("7z", "py7zr"), ("dicom", "pydicom"), ("rar", "rars")],
)
def test_a_missing_extra_is_named(
    monkeypatch: pytest.MonkeyPatch, format: str, library: str
) -> None:
    data = files.zip_file({"data": sample(format), "note.txt": NAME})
    assert format in installed_extras()
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"extractors.formats.{format}", raising=False)
    assert format not in installed_extras()
    reading = read(data, "all.zip")
    assert (reading.text, reading.unread) == (NAME, [(Status.UNSUPPORTED, ("data",))])
    assert reading.gaps[0].reason.endswith(f"install drivesift[{format}]")


@pytest.mark.parametrize(
    ("text", "side", "is_gap"), [("Hello", 64, False), ("", 64, True), ("Hello", 600, True)]
)
def test_an_icon_is_skipped_only_beside_text(text: str, side: int, is_gap: bool) -> None:
    picture = b64encode(files.png_file(side)).decode()
    page = f'<html><meta name=author content=Jana>{text}<img src="data:image/png;base64,{picture}">'
    unread = read(page.encode(), "page.html").unread
    assert unread == [(Status.NEEDS_OCR, ("inline file 1",))] * is_gap


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_file_has_nothing(format: str) -> None:
    assert list(extract(BytesIO(), f"file.{format}").items) == []


@pytest.mark.parametrize("format", ["docx", "epub", "odp", "ods", "odt", "pptx", "xlsx"])
def test_corruption_inside_a_part_never_raises(format: str) -> None:
    chance = random.Random(format)
    parts = files.unzipped(sample(format))
    for name in chance.choices(sorted(parts), k=9):
        damaged = files.zip_file({**parts, name: corrupted(parts[name], chance)})
        assert_well_formed(damaged, f"file.{format}")


@quick
@given(st.sampled_from(FORMATS), st.integers(0, 40), st.binary(max_size=200))
def test_any_bytes_after_a_real_start_never_raise(format: str, kept: int, rest: bytes) -> None:
    assert_well_formed(sample(format)[:kept] + rest, f"file.{format}")


def test_an_impossible_offset_is_bad_content_and_no_disk_error(tmp_path: Path) -> None:
    path = tmp_path / "a.zip"
    directory_offset_and_comment = b"\xff\xff\xff\x7f\0\0"
    path.write_bytes(sample("zip")[:-6] + directory_offset_and_comment)
    with path.open("rb") as file:
        assert [gap.status for gap in extract(file, path.name).items] == [Status.FAILED]


class FailingFile(BytesIO):
    error: BaseException | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.error:
            raise self.error
        return super().read(size)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("error", [OSError(errno.EIO, "lost"), MemoryError(), KeyboardInterrupt()])
def test_errors_that_are_not_the_contents_fault_propagate(
    format: str, error: BaseException
) -> None:
    file = FailingFile(sample(format))
    extraction = extract(file, f"file.{format}")
    file.error = error
    with pytest.raises(type(error)):
        list(extraction.items)
    with pytest.raises(type(error)):
        extract(file, f"file.{format}")


def test_importing_loads_no_parser() -> None:
    parsers = {"PIL", "apsw", "chardet", "lxml", "olefile", "pypdfium2", "python_calamine"}
    code = f"import extractors, sys; sys.exit(bool({parsers} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b".pfile\2\0\0\0\r\nThis file is protected.\r\n" + b"<License/>" * 900, "staff.ptxt"),
        (b".pfile\3\0\0\0" + bytes(range(256)), "staff.docx.pfile"),
        (b"\x76\xe8\x04\x60\xc4\x11\xe3\x86" + bytes(range(256)), "message.rpmsg"),
        (packed({"WordDocument": b"Get a newer Word.", "\tDRMContent": bytes(99)}), "staff.doc"),
        (packed({"Workbook": b"Get a newer Excel.", "\tDRMContent": bytes(99)}), "staff.xls"),
        (b"Salted__" + bytes(range(256)), "staff.enc"),
        (b"$ANSIBLE_VAULT;1.1;AES256\n" + b"6162" * 20, "staff.yml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_protected_files_are_encrypted(data: bytes, name: str) -> None:
    reading = read(data, name)
    assert (reading.text, reading.unread) == ("", [(Status.ENCRYPTED, ())])


def test_what_macos_leaves_beside_a_document_is_no_damaged_document() -> None:
    reading = read(sample("appledouble"), "._contract.docx")
    assert (list(reading.parts), reading.gaps) == (["properties"], [])
    forked = appledouble_file({RESOURCES: bytes(range(256))})
    assert read(forked, "._font").unread == [(Status.UNSUPPORTED, ("resources",))]
