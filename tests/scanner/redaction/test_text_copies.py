"""Formats that are read but not written come out as their text."""

from tests.extractors.damage import sample_file
from tests.scanner.drives import write

FORMATS = ["access", "dbf", "dicom", "rar", "sas", "spss", "stata", "vsdx", "xps"]


def test_the_copy_is_the_text_without_its_values(drivesift, drive, out):
    address = "ilse.brandt@example.org"
    samples = (sample_file(format, f"Write to {address}") for format in FORMATS)
    write(drive, {f"{number}.bin": data for number, data in enumerate(samples)})
    drivesift("redact", drive, "--out", out, "--workers", "1")
    copies = [path.read_text("utf-8") for path in out.rglob("*.bin.txt")]
    assert len(copies) == len(FORMATS)
    assert all("Write to <EMAIL" in text and address not in text for text in copies)
