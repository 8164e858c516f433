"""Document properties, as the two summary streams keep them."""

from collections.abc import Iterator, Mapping

from extractors.binary import UTF_16, WESTERN, Cursor, encoding_of, string, u16, u32
from extractors.blocks import PROPERTIES, Block, Gap
from extractors.failures import guarded
from extractors.ole.storage import Storage
from extractors.text.lines import prose_blocks

SUMMARY = "\x05SummaryInformation"
_LABELS = {
    SUMMARY: {
        2: "title",
        3: "subject",
        4: "author",
        5: "keywords",
        6: "comments",
        8: "last modified by",
    },
    "\x05DocumentSummaryInformation": {2: "category", 14: "manager", 15: "company"},
}
_NAMES, _CODE_PAGE = 0, 1  # two properties that describe the others
_INTEGER, _STRING, _WIDE_STRING = 3, 30, 31
_SECTION_COUNT = 24
_MAX_SECTIONS = 2  # the second holds the custom properties


def read_properties(root: Storage) -> Iterator[Block | Gap]:
    return guarded(prose_blocks(_lines(root), PROPERTIES), PROPERTIES)


def summary_encoding(root: Storage) -> str | None:
    """The code page of the computer on which the file was saved, if the summary names it."""
    section = next(_sections(root.read(SUMMARY)), {})
    return _encoding(section) if _CODE_PAGE in section else None


def _lines(root: Storage) -> Iterator[str]:
    for stream, known_labels in _LABELS.items():
        for index, section in enumerate(_sections(root.read(stream))):
            encoding = _encoding(section)
            labels = _names(section.get(_NAMES), encoding) if index else known_labels
            for number, label in labels.items():
                if number in section and (value := _text(section[number], encoding).strip()):
                    yield f"{label}: {value}"


def _sections(stream: bytes) -> Iterator[dict[int, bytes]]:
    """The bytes of each property, by its number."""
    for index in range(min(u32(stream, _SECTION_COUNT), _MAX_SECTIONS) if any(stream) else 0):
        section = stream[u32(stream, _SECTION_COUNT + 20 * (index + 1)) :]
        cursor = Cursor(section, 4)
        numbers_and_starts = [(cursor.u32(), cursor.u32()) for _ in range(cursor.u32())]
        starts = sorted({start for _, start in numbers_and_starts})
        ends = [*starts[1:], None]
        values = {start: section[start:end] for start, end in zip(starts, ends, strict=False)}
        yield {number: values[start] for number, start in numbers_and_starts}


def _encoding(section: Mapping[int, bytes]) -> str:
    return encoding_of(u16(section[_CODE_PAGE], 4)) if _CODE_PAGE in section else WESTERN


def _names(dictionary: bytes | None, encoding: str) -> dict[int, str]:
    names = {}
    cursor = Cursor(dictionary or bytes(4))
    for _ in range(cursor.u32()):
        number, length = cursor.u32(), cursor.u32()
        size = 2 * (length + length % 2) if encoding == UTF_16 else length
        names[number] = string(cursor.take(size), encoding)
    return names


def _text(value: bytes, encoding: str) -> str:
    kind = u16(value)
    if kind == _STRING:
        return string(value[8 : 8 + u32(value, 4)], encoding)
    if kind == _WIDE_STRING:
        return string(value[8 : 8 + 2 * u32(value, 4)])
    return str(u32(value, 4)) if kind == _INTEGER else ""
