"""A large PDF is read from its file in stretches. Here the limits are small instead."""

import errno
from io import BytesIO

import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from extractors import extract
from extractors.pdf import opening, properties
from tests.extractors.reading import quick, read

XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
    f"<dc:creator>Miriam Oakley</dc:creator>{' ' * 3_000}</x:xmpmeta>"
)


def seven_pages() -> bytes:
    pdf = FPDF()
    pdf.set_font("helvetica")
    pdf.set_xmp_metadata(XMP)
    for number in range(7):
        pdf.add_page()
        pdf.cell(text=f"This is side {number}.")
    return bytes(pdf.output())


PDF = seven_pages()


@quick
@given(st.integers(100, len(PDF)), st.integers(50, len(PDF)), st.sampled_from([None, -12]))
def test_stretches_of_any_size_give_what_the_whole_gives(stretch, searched, end):
    whole = read(PDF[:end], "a.pdf")
    assert "side 6" in whole.text and "Author: Miriam Oakley" in whole.text
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "STRETCH_BYTES", stretch)
        patch.setattr(properties, "SEARCHED_BYTES", searched)
        assert read(PDF[:end], "a.pdf") == whole


def test_a_disk_that_fails_under_pdfium_is_an_error_and_no_damage(monkeypatch, capfd):
    class Failing(BytesIO):
        is_broken = False

        def read(self, size=-1):
            if self.is_broken:
                raise OSError(errno.EIO, "the disk fails")
            return super().read(size)

    monkeypatch.setattr(opening, "STRETCH_BYTES", 100)
    file = Failing(PDF)
    items = extract(file, "a.pdf").items
    file.is_broken = True
    with pytest.raises(OSError, match="the disk fails"):
        list(items)
    assert not capfd.readouterr().err
