"""What Outlook's formats keep out of sight: purged mail, and the headers of a mail as it came."""

import random
from struct import pack
from zlib import crc32

import pytest

from extractors import Status
from extractors.mapi.free_blocks import UNPERMUTED, freed_values
from extractors.ole.packing import packed
from tests.extractors.reading import read
from tests.extractors.samples.msg import BODY, FILE, FILE_NAME, SUBJECT, msg_streams
from tests.extractors.samples.pst import property_heap, pst_file
from tests.extractors.samples.tnef import tnef_file
from tests.files import docx_file

MAIL = {0x1A: "IPM.Note", SUBJECT: "Hello", BODY: "See you on Monday"}
LIVE = pst_file("Inbox", (MAIL, (), ()))
FIRST_MAP = 0x4400


def block(number, data):
    checksum = crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF
    return data + bytes(-(len(data) + 16) % 64) + pack("<HHIQ", len(data), 0, checksum, number)


def with_free_space(content, is_free=True):
    allocation = b"\xff".ljust(496, b"\0" if is_free else b"\xff") + b"\x84\x84" + bytes(14)
    return LIVE.ljust(FIRST_MAP, b"\0") + allocation + content


@pytest.mark.parametrize(
    "data",
    [
        property_heap(MAIL | {BODY: "Call Ilse Brandvold"}),
        property_heap({FILE_NAME: "a.txt", FILE: b"Call Ilse Brandvold"}),
        "A long body, which asks to call Ilse Brandvold".encode("utf-16-le"),
        b"<html><p>A long body, which asks to call Ilse <b>Brandvold</b></p></html>",
    ],
    ids=["item", "short attachment", "plain body", "HTML body"],
)
def test_a_freed_block_is_read_as_hidden(data):
    reading = read(with_free_space(block(4000, data)), "a.pst")
    place = reading.place_of("Ilse Brandvold")
    assert (place.members[0].startswith("purged/"), place.hidden, reading.gaps) == (True, True, [])
    assert read(with_free_space(block(4000, data), is_free=False), "a.pst") == read(LIVE, "a.pst")


def test_the_blocks_of_a_purged_attachment_are_joined():
    document = docx_file("Ilse Brandvold")
    parts = {
        4000 + start: document[start : start + 8000] for start in range(0, len(document), 8000)
    }
    listing = pack(f"<BBHI{len(parts)}Q", 1, 1, len(parts), len(document), *parts)
    content = b"".join(block(*each) for each in [*reversed(parts.items()), (3998, listing)])
    reading = read(with_free_space(content), "a.pst")
    assert (reading.place_of("Ilse Brandvold").hidden, reading.gaps) == (True, [])


def test_an_old_copy_of_live_mail_and_noise_add_nothing():
    noise = random.Random(1).randbytes(6400)
    content = block(4000, property_heap(MAIL)) + noise + block(4004, noise)
    assert read(with_free_space(content), "a.pst") == read(LIVE, "a.pst")


def test_permuted_blocks_are_decoded_and_cyclic_ones_are_a_gap(tmp_path):
    store = bytearray(with_free_space(block(4000, bytes(map(UNPERMUTED.index, b"Ilse")))))
    store[513] = 1
    (path := tmp_path / "a.pst").write_bytes(store)
    with path.open("rb") as file:
        assert list(freed_values(file)) == [b"Ilse"]
    store[513] = 2
    path.write_bytes(store)
    with path.open("rb") as file, pytest.raises(Exception, match="purged mail") as refusal:
        list(freed_values(file))
    assert refusal.value.status == Status.UNSUPPORTED


RECEIVED = MAIL | {0x7D: "Subject: Hello\r\nComments: On Joost\r\nX-Patient: Ilse Brandvold\r\n"}


@pytest.mark.parametrize(
    "data",
    [packed(msg_streams(RECEIVED)), pst_file("Inbox", (RECEIVED, (), ())), tnef_file(RECEIVED)],
    ids=["msg", "pst", "tnef"],
)
def test_headers_that_outlook_does_not_show_are_read_as_hidden(data):
    block = read(data, "a").block_with("Ilse")
    assert block.text == "Comments: On Joost\nX-Patient: Ilse Brandvold\n"
    assert (block.place.part, block.place.hidden) == ("headers", True)
