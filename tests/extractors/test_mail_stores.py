"""MBOX, and Outlook's MSG, PST and winmail.dat."""

import tracemalloc
from collections import deque
from datetime import datetime
from io import BytesIO
from struct import pack

import pytest
from compressed_rtf import compress

from extractors import Place, Status, extract
from extractors.ole.packing import packed
from tests.extractors.reading import read
from tests.extractors.samples.mbox import mbox_file
from tests.extractors.samples.msg import (
    BODY,
    FILE,
    FILE_NAME,
    HTML_BODY,
    RICH_BODY,
    SUBJECT,
    attached_file,
    msg_streams,
    recipient,
    streams,
)
from tests.extractors.samples.pst import property_heap, pst_file
from tests.extractors.samples.rtf import rtf_file
from tests.extractors.samples.tnef import tnef_file
from tests.files import eml_file

MAIL = {0x42: "Jiří Dvořák", 0x65: "jiri@example.org", SUBJECT: "Výpověď", BODY: "Dobrý den"}
RECIPIENTS = [recipient("Åsa", "asa@example.org"), recipient("Bo", "/O=FIRM/CN=BO", role=3)]
HEADERS = (
    "From: Jiří Dvořák <jiri@example.org>\nTo: Åsa <asa@example.org>\nBcc: Bo\nSubject: Výpověď\n"
)
NOTE = attached_file("příloha.txt", "Růžena".encode())


def test_msg_places() -> None:
    reading = read(packed(msg_streams(MAIL, RECIPIENTS, [NOTE])), "mail.msg")
    assert reading.parts == {"headers": HEADERS, "body": "Dobrý den\n", "": "Růžena"}
    assert reading.place_of("Růžena").members == ("příloha.txt",)
    assert reading.gaps == []


@pytest.mark.parametrize(
    "item",
    [
        {HTML_BODY: "<p>Jiří".encode("cp1250"), 0x3FDE: 1250, BODY: "Jiří"},
        {RICH_BODY: compress(rtf_file(r"\f1 Ji\'f8\'ed"))},
    ],
    ids=["html", "rtf"],
)
def test_a_rich_body_is_read_once(item) -> None:
    assert read(packed(msg_streams(item)), "mail.msg").parts == {"body": "Jiří\n"}


def test_an_old_msg_is_read_in_its_code_page() -> None:
    tree = msg_streams({0x3FFD: 1250}) | {"__substg1.0_1000001E": "Jiří\0".encode("cp1250")}
    assert read(packed(tree), "mail.msg").text == "Jiří\n"


def test_headers_as_received_add_only_new_addresses() -> None:
    received = "From: <jiri@example.org>\r\nReply-To: eva@example.org\r\nMessage-ID: <1@a.org>\r\n"
    reading = read(packed(msg_streams(MAIL | {0x7D: received}, RECIPIENTS)), "mail.msg")
    assert reading.parts["headers"] == HEADERS + "Reply-To: eva@example.org\n"


def test_a_contact_attached_to_a_msg() -> None:
    contact = {0x3001: "Eva Berg", 0x3A42: datetime(1984, 3, 8, 23), 0x8000: "eva@example.org"}
    tree = msg_streams(MAIL, attachments=[{0x3001: "Eva", 0x3705: 5}])
    tree["__attach_version1.0_#00000000"]["__substg1.0_3701000D"] = streams(contact, 24)
    tree["__nameid_version1.0"] = {"__substg1.0_00030102": pack("<IHH", 0x8083, 6, 0)}
    block = read(packed(tree), "mail.msg").block_with("Eva Berg")
    assert block.text == "Name: Eva Berg\nDate of birth: 1984-03-09\nEmail: eva@example.org\n"
    assert block.place.members == ("Eva",)


@pytest.mark.parametrize(
    ("name", "content"),
    [("smime.p7m", bytes.fromhex("308006092a864886f70d010703a0")), ("message.rpmsg", b"\x76\xe8")],
)
def test_an_encrypted_msg_is_a_gap(name: str, content: bytes) -> None:
    tree = msg_streams({SUBJECT: "Hello"}, attachments=[attached_file(name, content)])
    assert read(packed(tree), "mail.msg").unread == [(Status.ENCRYPTED, (name,))]


def test_winmail_dat() -> None:
    wrapped = tnef_file({RICH_BODY: compress(rtf_file("Hej Bo"))}, {NOTE[FILE_NAME]: NOTE[FILE]})
    reading = read(eml_file("", attachments={"winmail.dat": wrapped}), "mail.eml")
    assert reading.place_of("Hej Bo") == Place(("winmail.dat",), part="body")
    assert reading.place_of("Růžena").members == ("winmail.dat", "příloha.txt")
    assert reading.gaps == []


def test_pst_places() -> None:
    others = [({BODY: "Nothing"}, (), ())] * 20
    reading = read(pst_file("Doručená pošta", *others, (MAIL, RECIPIENTS, [NOTE])), "old.pst")
    assert reading.parts["headers"] == HEADERS
    assert reading.place_of("Dobrý") == Place(("Doručená pošta/message 21",), part="body")
    assert reading.place_of("Růžena").members == ("Doručená pošta/message 21/příloha.txt",)
    assert reading.gaps == []


@pytest.mark.parametrize("has_attachments", [False, True])
def test_a_mail_attached_in_a_pst_is_read_without_its_attachments(has_attachments: bool) -> None:
    heap = property_heap(MAIL | {0x0E07: 0x10 * has_attachments})
    reading = read(pst_file("Inbox", ({}, (), [{0x3705: 5, 0x3001: "Fwd", FILE: heap}])), "a.pst")
    assert reading.place_of("Dobrý").members == ("Inbox/message 1", "Fwd")
    assert reading.unread == [(Status.UNSUPPORTED, ("Inbox/message 1", "Fwd"))] * has_attachments


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_mbox_places(line_end: bytes) -> None:
    plain = (
        b"From: a@example.org\nTo: b@example.org\nSubject: Hi\n\n>From Bo\n\nFrom 10:00\nBye: Eva\n"
    )
    data = mbox_file(plain, eml_file("Dobrý den", attachments={"a.txt": b"Jana"}))
    reading = read(data.replace(b"\n", line_end), "Inbox")
    assert reading.block_with("Bye").text == "From Bo\nFrom 10:00\nBye: Eva\n"
    assert reading.place_of("Dobrý") == Place(("message 2",), part="body")
    assert reading.place_of("Jana").members == ("message 2/a.txt",)
    assert (reading.format, reading.gaps) == ("mbox", [])


def test_an_outsize_mail_costs_only_itself(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("extractors.formats.mbox.MAX_MAIL_BYTES", 1000)
    reading = read(mbox_file(eml_file("long " * 500), eml_file("Hej Åsa")), "Inbox")
    assert reading.unread == [(Status.TOO_LARGE, ("message 1",))]
    assert reading.place_of("Åsa").members == ("message 2",)


def test_memory_does_not_grow_with_a_mailbox() -> None:
    data = mbox_file(*[eml_file("word " * 4000)] * 150)
    items = extract(BytesIO(data), "Inbox").items
    next(items)  # imports the reader
    tracemalloc.start()
    [last] = deque(items, maxlen=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert last.place.members == ("message 150",)
    assert peak < len(data) / 3


def test_a_pst_without_its_root_folder_is_damaged() -> None:
    data = pst_file("Inbox", (MAIL, (), ())).replace(b"\xec\xbc", b"\0\0")
    assert read(data, "old.pst").unread == [(Status.FAILED, ())]


def test_fields_without_a_label_are_read_unless_they_are_bookkeeping() -> None:
    fields = {0x3A29: "Husova 12", 0x8000: "736028/5163", 0x8001: "spam score 5"}
    tree = msg_streams(MAIL | fields | {0x1035: "<1@example.org>", 0x70: "Výpověď", 0x64: "SMTP"})
    names = pack("<IHHIHH", 0, 5, 0, 0, 7, 1)  # a person's own field, and a server's
    tree["__nameid_version1.0"] = {"__substg1.0_00030102": names}
    block = read(packed(tree), "mail.msg").block_with("Husova")
    assert (block.text, block.place) == (
        "Husova 12\n736028/5163\n",
        Place(part="other fields", hidden=True),
    )
