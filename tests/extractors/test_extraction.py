import errno
import gzip
import random
import subprocess
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import Gap, Status, extract
from tests import files
from tests.extractors.reading import quick, read

NAME = "Åsa Öberg"
BUILDERS = {
    "csv": lambda: f"Name,Town\n{NAME},Växjö\n".encode(),
    "docx": lambda: files.docx_file(NAME, table=[("a", "b")], footer="End"),
    "eml": lambda: files.eml_file(NAME, attachments={"a.txt": b"Hello" * 99}),
    "html": lambda: f"<html><table><tr><td>{NAME}<td>Växjö</table></html>".encode(),
    "pdf": lambda: files.pdf_file(NAME, "End", note="Call"),
    "pptx": lambda: files.pptx_file(NAME, notes="End"),
    "text": lambda: NAME.encode(),
    "xlsx": lambda: files.xlsx_file({"Staff": [("Name", "Born"), (NAME, 1984)]}),
    "zip": lambda: files.zip_file({"a.txt": NAME}),
}
BINARY_FORMATS = ["docx", "pdf", "pptx", "xlsx", "zip"]
MBOX = b"From a@example.org Mon Jan  1 10:00:00 2024\n" + files.eml_file(NAME)


@cache
def sample(format: str) -> bytes:
    return BUILDERS[format]()


def corrupted(data: bytes, chance: random.Random) -> bytes:
    damaged = bytearray(data)
    for _ in range(chance.randint(1, 6)):
        damaged[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(damaged)


def assert_well_formed(data: bytes, name: str) -> None:
    reading = read(data, name)
    reading.text.encode()
    if reading.format not in ("text", "zip", "eml"):  # these may hold plain text
        assert all(block.text.endswith("\n") for block in reading.blocks)
    assert all(NAME not in gap.reason for gap in reading.gaps)


@pytest.mark.parametrize("format", [*BINARY_FORMATS, "eml", "html", "text"])
@pytest.mark.parametrize("name", ["no ending", "wrong.PDF", "wrong.docx"])
def test_content_decides_the_format(format: str, name: str) -> None:
    reading = read(sample(format), name)
    assert (reading.format, reading.gaps) == (format, [])
    assert NAME in reading.text


@pytest.mark.parametrize(
    ("data", "format"),
    [
        (rb"{\rtf1 \'c5sa}", "rtf"),
        (MBOX, "mbox"),
        (gzip.compress(b"Hello", mtime=0), "gzip"),
        (b"SQLite format 3\0" + bytes(99), "sqlite"),
        (bytes(range(256)), "unknown"),
        (files.ole_file("WordDocument"), "doc"),
        (files.ole_file("Workbook"), "xls"),
        (files.zip_file({"mimetype": "application/vnd.oasis.opendocument.text"}), "odt"),
        (files.zip_file({"mimetype": "application/epub+zip"}), "epub"),
        (files.zip_file({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "xlsb"),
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
        (files.png_file(), "scan.jpg", "png", Status.NEEDS_OCR),
        (files.ole_file("EncryptedPackage"), "pay.xlsx", "xlsx", Status.ENCRYPTED),
        (b"-----BEGIN PGP MESSAGE-----\n\nhQEMA", "pay.asc", "pgp", Status.ENCRYPTED),
        (bytes(999), "wiped.docx", "docx", Status.FAILED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(data: bytes, name: str, format: str, status: Status) -> None:
    reading = read(data, name)
    assert (reading.format, reading.blocks, reading.unread) == (format, [], [(status, ())])


@pytest.mark.parametrize("text", ['{"name": "Åsa"}', "<a><b>Åsa</b></a>", "BEGIN:VCARD\nFN:Åsa\n"])
def test_structured_text_is_plain_text(text: str) -> None:
    assert read(text.encode(), "data").text == text


@pytest.mark.parametrize("format", BUILDERS)
def test_an_empty_file_has_nothing(format: str) -> None:
    assert list(extract(BytesIO(), f"file.{format}").items) == []


@pytest.mark.parametrize("format", [*BINARY_FORMATS, "eml"])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_a_cut_file_never_looks_whole(format: str, share: float) -> None:
    data = sample(format)
    reading = read(data[: int(len(data) * share)], f"file.{format}")
    assert Status.FAILED in [gap.status for gap in reading.gaps]


@pytest.mark.parametrize("format", BUILDERS)
def test_corruption_never_raises(format: str) -> None:
    chance = random.Random(format)
    data = sample(format)
    for _ in range(25):
        assert_well_formed(corrupted(data, chance), f"file.{format}")
        assert_well_formed(data[: chance.randrange(len(data))], f"file.{format}")


@pytest.mark.parametrize("format", ["docx", "pptx", "xlsx"])
def test_corruption_inside_a_part_never_raises(format: str) -> None:
    chance = random.Random(format)
    parts = files.unzipped(sample(format))
    for name in chance.sample(sorted(parts), 9):
        damaged = files.zip_file({**parts, name: corrupted(parts[name], chance)})
        assert_well_formed(damaged, f"file.{format}")


@quick
@given(st.sampled_from(sorted(BUILDERS)), st.integers(0, 40), st.binary(max_size=200))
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


@pytest.mark.parametrize("format", BUILDERS)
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
    parsers = {"chardet", "lxml", "olefile", "pypdfium2", "python_calamine"}
    code = f"import extractors, sys; sys.exit(bool({parsers} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
