"""OneNote sections."""

from extractors import Place, Status
from tests.extractors.reading import read
from tests.extractors.samples.onenote import ATTACHMENT, INK, TEXT, Item, onenote_file, table, wide
from tests.files import docx_file, png_file


def test_a_page_keeps_its_order_and_its_tables() -> None:
    rows = [["Tenant", "Born"], ["Åsa Öberg", "1984-03-09"], ["Jiří Malý", "1990-11-02"]]
    plain = Item(TEXT, data={0x3498: "Call Zoë".encode("cp1252")})
    reading = read(onenote_file(["Flat 4", plain, table(rows), "Keys returned"]), "Flats.one")
    assert reading.text.startswith("Flat 4\nCall Zoë\nTenant\tBorn\nÅsa Öberg\t1984-03-09\n")
    assert reading.block_with("Jiří Malý").headers == ("Tenant", "Born")
    assert (reading.place_of("Keys returned"), reading.gaps) == (Place(part="page 1"), [])


def test_what_only_an_earlier_revision_has_is_hidden() -> None:
    reading = read(onenote_file(["Wi-Fi", "PIN 4821"], ["Wi-Fi"]), "Office.one")
    assert reading.parts == {"page 1": "Wi-Fi\n", "earlier versions": "PIN 4821\n"}
    assert reading.place_of("PIN").hidden


def test_attachments_and_pictures_are_members() -> None:
    letter = Item(ATTACHMENT, data={0x1D9C: wide("lease.docx")}, file=docx_file("Olga Brandt"))
    reading = read(onenote_file(["Scans", letter, Item(0x11, file=png_file(600))]), "Flats.one")
    assert reading.place_of("Olga Brandt").members == ("lease.docx",)
    assert reading.unread == [(Status.NEEDS_OCR, ("file 2",))]


def test_handwriting_is_a_gap() -> None:
    [gap] = read(onenote_file(["Meeting", Item(INK)]), "Notes.one").gaps
    assert (gap.status, gap.place.part) == (Status.UNSUPPORTED, "page 1")


def test_a_section_with_a_password_is_encrypted() -> None:
    reading = read(onenote_file(["Secret"], is_locked=True), "Pay.one")
    assert (reading.text, reading.unread) == ("", [(Status.ENCRYPTED, ())])


def test_another_layout_gives_its_loose_text_and_a_gap() -> None:
    data = bytearray(onenote_file(["Olga Brandt is off sick"]))
    data[48:64] = bytes(16)
    reading = read(bytes(data), "Staff.one")
    assert "Olga Brandt is off sick" in reading.text
    assert reading.unread == [(Status.UNSUPPORTED, ())]


def test_a_cut_section_is_a_gap() -> None:
    assert read(onenote_file(["Olga Brandt"])[:-30], "Staff.one").unread == [(Status.FAILED, ())]
