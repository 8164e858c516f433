"""The memory that a large file of each format needs. Unix only.

    python -m benchmarks.memory                     # extraction alone, beyond what it starts with
    python -m benchmarks.memory --scan xlsx mail    # a whole scan's largest process, too

Each file holds about `--megabytes` of rows or pictures, before any compression.
"""

import argparse
import json
import random
import sys
from base64 import b64encode, encodebytes
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from benchmarks.shapes import TICKET_HEADER, tickets
from benchmarks.speed import program_cost, scan_cost
from extractors.ole.packing import packed

ROWS_A_MEGABYTE = 2_000
PICTURE_SIDE = 577  # a megabyte of noise
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
EXTRACTION = """
import sys, extractors
with open(sys.argv[1], "rb") as file:
    for item in extractors.extract(file, sys.argv[1]).items:
        assert getattr(item, "status", None) not in ("failed", "too_large"), item
"""


def _lines(megabytes: int) -> Iterator[str]:
    yield TICKET_HEADER
    yield from islice(tickets(random.Random(0)), megabytes * ROWS_A_MEGABYTE)


def _marked(megabytes: int, row: str, cell: str) -> str:
    rows = (line.rstrip().split(";") for line in _lines(megabytes))
    return "".join(row.format("".join(map(cell.format, cells))) for cells in rows)


def _noise(megabytes: int) -> bytes:
    return random.Random(0).randbytes(megabytes * 10**6)


def _pictures(megabytes: int) -> Iterator[bytes]:
    for number in range(megabytes):
        pixels, file = random.Random(number).randbytes(3 * PICTURE_SIDE**2), BytesIO()
        Image.frombytes("RGB", (PICTURE_SIDE,) * 2, pixels).save(file, "PNG", compress_level=0)
        yield file.getvalue()


def _zipped(members: dict[str, str | bytes]) -> bytes:
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def _relation(kind: str, target: str) -> str:
    each = f'<Relationship Id="1" Type="{RELATION}/{kind}" Target="{target}"/>'
    return f"<Relationships>{each}</Relationships>"


def _office(main: str, parts: dict[str, str | bytes]) -> bytes:
    return _zipped({"_rels/.rels": _relation("officeDocument", main), **parts})


def _album(megabytes: int) -> bytes:
    """Any attachment that is not read from start to end, as most are not."""
    return _zipped({f"{n}.png": picture for n, picture in enumerate(_pictures(megabytes))})


def _mail(name: str, content: bytes) -> bytes:
    head = "From: a@mail.example\nTo: b@mail.example\nSubject: Files\nMIME-Version: 1.0\n"
    head += 'Content-Type: multipart/mixed; boundary="b"\n\n--b\n\nAs promised.\n--b\n'
    head += f"Content-Type: application/x; name={name}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + encodebytes(content) + b"--b--\n"


def xlsx(megabytes: int) -> bytes:
    row = "<row>" + '<c t="s"><v>{}</v></c>' * 4 + "</row>"
    rows = (row.format(*range(n, n + 4)) for n in range(0, 4 * megabytes * ROWS_A_MEGABYTE, 4))
    listed = f'<sheets><sheet name="Tickets" xmlns:r="{RELATION}" r:id="1"/></sheets>'
    return _office(
        "xl/workbook.xml",
        {
            "xl/workbook.xml": f"<workbook>{listed}</workbook>",
            "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/1.xml"),
            "xl/sharedStrings.xml": f"<sst>{_marked(megabytes, '{}', '<si><t>{}</t></si>')}</sst>",
            "xl/worksheets/1.xml": f"<worksheet><sheetData>{''.join(rows)}</sheetData></worksheet>",
        },
    )


def docx(megabytes: int) -> bytes:
    rows = _marked(megabytes, "<tr>{}</tr>", "<tc><p><r><t>{}</t></r></p></tc>")
    body = f"<document><body><tbl>{rows}</tbl></body></document>"
    return _office("word/document.xml", {"word/document.xml": body})


def odt(megabytes: int) -> bytes:
    body = (
        f"<document><body><text>{_marked(megabytes, '<p>{}</p>', '{} ')}</text></body></document>"
    )
    return _zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": body})


def html_table(megabytes: int) -> bytes:
    rows = _marked(megabytes, "<tr>{}</tr>\n", "<td>{}</td>")
    return f"<html><body><table><tr><td><table>{rows}</table></table></html>".encode()


def html_log(megabytes: int) -> bytes:
    return f"<html><body><pre>{''.join(_lines(megabytes))}</pre></html>".encode()


def html_pictures(megabytes: int) -> bytes:
    picture = b'<p>Seen<img src="data:image/png;base64,%b">'
    return b"<html>" + b"".join(picture % b64encode(each) for each in _pictures(megabytes))


def rtf_pictures(megabytes: int) -> bytes:
    groups = (rf"Seen{{\pict\pngblip {each.hex(chr(10), 64)}}}" for each in _pictures(megabytes))
    return rf"{{\rtf1 {''.join(groups)}}}".encode()


def notebook(megabytes: int) -> bytes:
    shown = ({"data": {"image/png": b64encode(each).decode()}} for each in _pictures(megabytes))
    cells = [{"cell_type": "code", "source": "plot()", "outputs": [each]} for each in shown]
    return json.dumps({"cells": cells, "nbformat": 4}).encode()


def mail(megabytes: int) -> bytes:
    return _mail("album.zip", _album(megabytes))


def mail_table(megabytes: int) -> bytes:
    return _mail("tickets.csv", "".join(_lines(megabytes)).encode())


def mailbox(megabytes: int) -> bytes:
    return b"From a@mail.example Mon Mar  3 10:00:00 2025\n" + mail(megabytes)


def outlook_mail(megabytes: int) -> bytes:
    return packed(
        {
            "__properties_version1.0": bytes(32),
            "__attach_version1.0_#00000000": {"__substg1.0_37010102": _album(megabytes)},
        }
    )


def zipped_album(megabytes: int) -> bytes:
    return _zipped({"album.zip": _album(megabytes)})


def zipped_film(megabytes: int) -> bytes:
    return _zipped({"film.mp4": b"\0\0\0\x18ftypmp42" + bytes(12) + _noise(megabytes)})


MAKERS = {
    make.__name__: make
    for make in (
        *(xlsx, docx, odt, html_table, html_log, html_pictures, rtf_pictures, notebook),
        *(mail, mail_table, mailbox, outlook_mail, zipped_album, zipped_film),
    )
}


def measure(make: Callable[[int], bytes], megabytes: int, scans: bool) -> str:
    with TemporaryDirectory() as drive, TemporaryDirectory() as state:
        path = Path(drive, "a.ipynb" if make is notebook else "a")
        path.write_bytes(make(1))
        start = program_cost(sys.executable, "-c", EXTRACTION, str(path))
        size = path.write_bytes(make(megabytes))
        cost = program_cost(sys.executable, "-c", EXTRACTION, str(path))
        scan = f"; scan {scan_cost(Path(drive), Path(state)).megabytes:.0f} MB" if scans else ""
    return (
        f"{make.__name__}, {size / 1e6:.0f} MB: extraction {cost.cpu_seconds:.1f} CPU-seconds, "
        f"{cost.megabytes - start.megabytes:.0f} MB more than for one megabyte{scan}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(MAKERS))
    parser.add_argument("--megabytes", type=int, default=90)
    parser.add_argument("--scan", action="store_true")
    given = parser.parse_args()
    for name in given.names or MAKERS:
        print(measure(MAKERS[name], given.megabytes, given.scan), flush=True)
