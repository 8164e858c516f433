from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from struct import pack

from extractors.ole.packing import packed
from tests.extractors.samples.ole import record, wide

container = partial(record, version=0xF)


def text_shape(text: str, *more: bytes) -> bytes:
    return container(0xF004, *more, container(0xF00D, record(4000, wide(text))))


def table(*rows: Sequence[str]) -> bytes:
    cells = [
        text_shape(cell, record(0xF00F, pack("<4i", left, top, left + 1, top + 1)))
        for top, row in enumerate(rows)
        for left, cell in enumerate(row)
    ]
    return container(0xF003, container(0xF004, record(0xF122, b"\x9f\3\1\0\0\0")), *cells[::-1])


def comment(author: str, text: str) -> bytes:
    return record(5003, container(12000, record(4026, wide(author)), record(4026, wide(text))))


HIDDEN = record(1017, pack("<10xH4x", 4))


def ppt_streams(*slides: bytes, notes: str = "", unused: bytes = b"") -> dict[str, bytes]:
    """The notes go with the last slide."""

    def listed(number: int) -> bytes:
        return record(1011, pack("<I8xI4x", number, 256 + number))

    last = len(slides) + 2
    document = container(
        1000,
        container(4080, *map(listed, range(2, last))),
        container(4080, listed(last), instance=2),
    )
    pages = [
        container(1006, record(1007, pack("<16xI4x", (256 + last) * (number == last - 1))), slide)
        for number, slide in enumerate(slides, 2)
    ]
    current = [document, *pages, container(1008, text_shape(notes))]
    offsets = list(accumulate(map(len, current), initial=len(unused)))[:-1]
    directory = record(6002, pack(f"<{last + 1}I", last << 20 | 1, *offsets))
    return {"PowerPoint Document": unused + b"".join(current) + directory}


def sample(text: str) -> bytes:
    return packed(ppt_streams(text_shape(text)))
