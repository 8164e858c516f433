"""ZIPs in Deflate64, which Windows chooses for large files."""

import gc
import random
import tracemalloc
from struct import pack
from zlib import crc32

from inflate64 import Deflater

from extractors import Status
from tests.extractors.reading import read
from tests.files import docx_file, unzipped, xlsx_file


def deflate64_zip(members, declared_size=None):
    entries, directory = b"", b""
    for name, data in members.items():
        deflater = Deflater()
        packed = deflater.deflate(data) + deflater.flush()
        sizes = crc32(data), len(packed), declared_size or len(data), len(name)
        header = pack("<5H3I2H", 21, 0, 9, 0, 33, *sizes, 0)
        directory += b"PK\1\2\x15\0" + header + pack("<10xI", len(entries)) + name.encode()
        entries += b"PK\3\4" + header + name.encode() + packed
    count = len(members)
    end = pack("<4s4x2H2I2x", b"PK\5\6", count, count, len(directory), len(entries))
    return entries + directory + end


def test_a_member_with_repeats_beyond_the_reach_of_deflate_is_read():
    numbers = random.Random(1).choices(range(10**6), k=100_000)
    text = " ".join(map(str, numbers[:7_000] * 3 + numbers))
    reading = read(deflate64_zip({"a.txt": text.encode(), "empty.txt": b""}), "a.zip")
    assert (reading.text, reading.gaps) == (text, [])


def test_a_document_is_read():
    reading = read(deflate64_zip(unzipped(docx_file("Ilse Brandvold"))), "a.docx")
    assert (reading.parts[""], reading.gaps) == ("Ilse Brandvold\n", [])


def test_a_workbook_is_read():
    reading = read(deflate64_zip(unzipped(xlsx_file({"A": [("Ilse Brandvold",)]}))), "a.xlsx")
    assert (reading.place_of("Ilse Brandvold").spot, reading.gaps) == ("A1", [])


def test_damage_is_a_gap_and_stops_no_other_member():
    text = " ".join(map(str, range(5_000))).encode()
    data = bytearray(deflate64_zip({"a.txt": text, "b.txt": b"Zwolle"}))
    data[2_000:2_010] = bytes(10)
    reading = read(bytes(data), "a.zip")
    assert (Status.FAILED, ("a.txt",)) in reading.unread
    assert reading.text.endswith("Zwolle")


def test_a_bomb_that_lies_about_its_size_is_not_unpacked():
    bomb = deflate64_zip({"a.txt": b"a" * 40_000_000}, declared_size=9)
    read(deflate64_zip({"a.txt": b"Imports the readers"}), "a.zip")
    tracemalloc.start()
    reading = read(bomb, "a.zip")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (reading.text, reading.unread) == ("a" * 9, [(Status.FAILED, ("a.txt",))])
    assert peak < 35_000_000


def test_no_memory_is_kept_after_a_member_is_read():
    archive = deflate64_zip({"a.bin": random.Random(1).randbytes(1_000_000)})
    read(archive, "a.zip")
    tracemalloc.start()
    read(archive, "a.zip")
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 100_000
