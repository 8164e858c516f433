"""Word 97 documents. A run is a text, or a text with its formatting."""

from collections.abc import Sequence
from itertools import accumulate
from struct import pack, pack_into

from extractors.ole.packing import packed
from tests.extractors.samples.ole import sized, wide

Run = str | tuple[str, bytes]

DELETED, HIDDEN = b"\x00\x08\x01", b"\x3c\x08\x01"
IN_TABLE, ROW_END = b"\x16\x24\x01", b"\x16\x24\x01\x17\x24\x01"
HEADING = b"\x03\x24\x01"  # centred, and in the first heading style
TEXT_START = 2048


def table(*rows: Sequence[str]) -> list[Run]:
    def row_runs(row: Sequence[str]) -> list[Run]:
        return [*((f"{cell}\x07", IN_TABLE) for cell in row), ("\x07", ROW_END)]

    return [run for row in rows for run in row_runs(row)]


def doc_streams(
    *body: Run, footnote="", header="", footer="", comment="", text_box="", flags=0
) -> dict[str, bytes]:
    margins = [f"{header}\r", f"{footer}\r"]
    stories = [body, [footnote], margins, [], [comment], [], [text_box], []]
    stories = [[(run, b"") if isinstance(run, str) else run for run in each] for each in stories]
    runs = [run for story in stories for run in story if run[0]]
    text = b"".join(wide(words) for words, _ in runs)
    header_end, footer_end = accumulate(map(len, margins))
    structures = {
        11: pack("<14I", *[0] * 8, header_end, header_end, *[footer_end] * 4),
        12: pack("<3I", TEXT_START, TEXT_START + len(text), 2),
        13: pack("<3I", TEXT_START, TEXT_START + len(text), 3),
        33: b"\2" + sized(pack("<2IHIH", 0, len(text) // 2, 0, TEXT_START, 0)),
    }
    opening, table_stream = bytearray(1024), b""
    pack_into("<HH6xH", opening, 0, 0xA5EC, 193, flags)
    lengths = (sum(len(wide(words)) // 2 for words, _ in story) for story in stories)
    pack_into("<8I", opening, 0x4C, *lengths)
    for index, structure in structures.items():
        pack_into("<II", opening, 0x9A + 8 * index, len(table_stream), len(structure))
        table_stream += structure
    pages = _page(runs, of_paragraphs=False) + _page(runs, of_paragraphs=True)
    return {"WordDocument": bytes(opening) + pages + text, "0Table": table_stream}


def _page(runs: list[tuple[str, bytes]], *, of_paragraphs: bool) -> bytes:
    page = bytearray(512)
    borders = accumulate((len(wide(words)) for words, _ in runs), initial=TEXT_START)
    pack_into(f"<{len(runs) + 1}I", page, 0, *borders)
    kinds = (IN_TABLE, ROW_END, HEADING) if of_paragraphs else (DELETED, HIDDEN)
    for index, (_, formatting) in enumerate(runs):
        if formatting in kinds:
            offset = 454 + 16 * kinds.index(formatting)
            size = len(formatting)
            opening = (
                pack("<BH", (size + 4) // 2, formatting == HEADING)
                if of_paragraphs
                else bytes([size])
            )
            page[offset : offset + len(opening) + size] = opening + formatting
            page[4 * (len(runs) + 1) + index * (13 if of_paragraphs else 1)] = offset // 2
    page[-1] = len(runs)
    return bytes(page)


def word_95_file(text: bytes, language=0, charset=0, **streams: bytes) -> bytes:
    opening = bytearray(1024)
    pack_into(
        "<HH2xH12xH2xI24xI", opening, 0, 0xA5DC, 104, language, charset, len(opening), len(text)
    )
    return packed({"WordDocument": bytes(opening) + text, **streams})


def sample(text: str) -> bytes:
    return packed(doc_streams(text.replace("\n", "\r") + "\r"))
