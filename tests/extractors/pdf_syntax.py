"""PDFs written object by object, for the shapes that no library writes."""

import re
import zlib


def stream(data: bytes, entries: bytes = b"") -> bytes:
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(data), data)


def packed(data: bytes, entries: bytes = b"") -> bytes:
    return stream(zlib.compress(data), entries + b"/Filter/FlateDecode")


def printed(*lines: str) -> bytes:
    shown = (
        b"BT /F 11 Tf 50 %d Td (%s) Tj ET" % (700 - 20 * i, line.encode())
        for i, line in enumerate(lines)
    )
    return b"\n".join(shown)


def page(entries: bytes = b"/Contents 4 0 R", resources: bytes = b"") -> bytes:
    font = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    box = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]"
    return b"<<%s/Resources<<%s%s>>%s>>" % (box, font, resources, entries)


def catalogue(entries: bytes = b"") -> bytes:
    return b"<</Type/Catalog/Pages 2 0 R%s>>" % entries


def page_tree(*numbers: int) -> bytes:
    kids = b" ".join(b"%d 0 R" % number for number in numbers)
    return b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(numbers))


def document(objects: dict[int, bytes], trailer: bytes = b"") -> bytes:
    """Unless they are given, 1 is the catalogue, 2 the tree of pages, and 3 a page that draws 4."""
    return updated(b"%PDF-1.7\n", {1: catalogue(), 2: page_tree(3), 3: page()} | objects, trailer)


def updated(data: bytes, objects: dict[int, bytes], trailer: bytes = b"") -> bytes:
    """An incremental save."""
    earlier = re.findall(rb"startxref\s+(\d+)", data)
    table = b"xref\n0 1\n0000000000 65535 f \n"
    for number, body in objects.items():
        table += b"%d 1\n%010d 00000 n \n" % (number, len(data))
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer += b"/Prev %s" % earlier[-1] if earlier else b""
    ending = b"trailer\n<</Size 99/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (trailer, len(data))
    return data + table + ending
