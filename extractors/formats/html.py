"""Web pages and the HTML bodies of mail."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from urllib.parse import unquote_to_bytes

from lxml import etree

from extractors.blocks import PROPERTIES, WHOLE_FILE, Place
from extractors.limits import MAX_MARKUP_BYTES
from extractors.source import Member, Piece, Source
from extractors.text.flow import MAX_CELL_SPAN, Flow
from extractors.text.lines import prose_blocks
from extractors.text.links import contact_in_link

_INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "em", "font", "i", "img", "input"}
    | {"kbd", "mark", "nobr", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup"}
    | {"time", "tt", "u", "var", "wbr"}
)
_PREFORMATTED_TAGS = frozenset({"pre", "textarea"})
_MARKUP_COMMENTS = ("[if", "[endif", "?xml")  # Office's settings and declarations, not remarks
# Browsers show what follows these, such as a disclaimer that a mail server appended.
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
# In XHTML these end at once. An HTML parser would take the rest of the page for their content.
_EMPTY_RAW_TEXT = re.compile(r"(<(script|style|title|textarea|iframe)\b[^<>]*?)/>", re.IGNORECASE)
_UNDISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_TABLE_PARTS = frozenset({"tbody", "td", "tfoot", "th", "thead", "tr"})
_PROPERTY_NAMES = frozenset({"author", "description", "keywords"})
_SPAN = re.compile(r"[1-9][0-9]{0,5}")
_DATA_URL = re.compile(r"data:[^,]*;base64,", re.IGNORECASE)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")


def read(source: Source) -> Iterator[Piece]:
    markup = source.read_whole(MAX_MARKUP_BYTES).decode(source.encoding, errors="replace")
    return read_markup(markup, WHOLE_FILE)


def read_markup(markup: str, place: Place) -> Iterator[Piece]:
    # Events, not a tree: libxml2 silently drops whatever unclosed tags nest too deeply.
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    markup = _EMPTY_RAW_TEXT.sub(r"\1></\2>", _DOCUMENT_END.sub("", markup))
    parser.feed(markup.encode() or b" ")
    parser.close()
    unseen = replace(place, hidden=True)
    yield from page.shown.blocks(place)
    yield from page.undisplayed.blocks(unseen.within("hidden text"))
    yield from prose_blocks(dict.fromkeys(page.unseen), unseen.within("markup"))
    yield from prose_blocks(page.properties, PROPERTIES)
    yield from page.members


class _Page:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.shown, self.undisplayed = Flow(), Flow()
        self.properties: list[str] = []
        self.unseen: list[str] = []  # in the file, but not on the screen
        self.members: list[Member] = []
        self._code: list[str] | None = None  # collects while inside a script or style
        self._undisplayed_depth = 0
        self._preformatted = 0
        self._after_space = False
        self._spans: list[_Spans] = []

    @property
    def flow(self) -> Flow:
        return self.undisplayed if self._undisplayed_depth else self.shown

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._undisplayed_depth or _is_undisplayed(tag, attributes):
            self._undisplayed_depth += 1
        self._note_attributes(attributes)
        match tag:
            case "script" | "style":
                self._code = []
            case "table":
                self.flow.start_table()
                self._spans.append(_Spans())
            case "tr":
                self.flow.start_row()
                if self._spans:
                    self._spans[-1].start_row()
            case "td" | "th" if self._spans:
                columns, rows = _span(attributes, "colspan"), _span(attributes, "rowspan")
                self.flow.skip_cells(self._spans[-1].place_cell(columns, rows))
                self.flow.start_cell()
                self.flow.skip_cells(columns - 1)
            case "meta" if (name := attributes.get("name", "").lower()) in _PROPERTY_NAMES:
                if content := attributes.get("content"):
                    self.properties.append(f"{name}: {content}")
            case "input":
                self.flow.write(f" {attributes.get('value', '')} ")
            case _ if not is_inline(tag):
                self.flow.end_paragraph()
        self._preformatted += tag in _PREFORMATTED_TAGS

    def end(self, tag: str) -> None:
        self._preformatted -= tag in _PREFORMATTED_TAGS
        match tag:
            case "script" | "style":
                if tag == "script" and self._code:
                    self.unseen.append("".join(self._code))
                self._code = None
            case "table" if self._spans:
                self.flow.end_table()
                self._spans.pop()
            case _ if not is_inline(tag):
                self.flow.end_paragraph()
        if self._undisplayed_depth == 1:
            self.undisplayed.end_paragraph()
        self._undisplayed_depth = max(self._undisplayed_depth - 1, 0)

    def data(self, text: str) -> None:
        if self._code is not None:
            self._code.append(text)
        elif self._preformatted:
            self.flow.write(text)
        else:
            text = _WHITE_SPACE.sub(" ", text)
            self.flow.write(text.removeprefix(" ") if self._after_space else text)
            self._after_space = text.endswith(" ")

    def comment(self, text: str) -> None:
        if not text.startswith(_MARKUP_COMMENTS):
            self.unseen.append(text)

    def close(self) -> None:
        """lxml requires it."""

    def _note_attributes(self, attributes: Mapping[str, str]) -> None:
        url = attributes.get("href") or attributes.get("src") or attributes.get("data") or ""
        if prefix := _DATA_URL.match(url):
            self.members.append(_inline_file(len(self.members) + 1, url[prefix.end() :]))
        elif contact := contact_in_link(url):
            self.unseen.append(contact)
        if description := attributes.get("alt"):
            self.unseen.append(description)


class _Spans:
    """Tracks which columns of a table are covered by cells that reach down from rows above."""

    def __init__(self) -> None:
        self._row = self._column = 0
        self._covered_until: dict[int, int] = {}

    def start_row(self) -> None:
        self._row += 1
        self._column = 0

    def place_cell(self, columns: int, rows: int) -> int:
        """Take the next free columns, and tell how many covered ones were passed."""
        start = self._column
        while self._covered_until.get(self._column, 0) > self._row:
            self._column += 1
        passed = self._column - start
        for column in range(self._column, self._column + columns):
            self._covered_until[column] = self._row + rows
        self._column += columns
        return passed


def is_inline(tag: str) -> bool:
    return tag in _INLINE_TAGS or ":" in tag  # Office wraps names in tags like <st1:PersonName>


def _is_undisplayed(tag: str, attributes: Mapping[str, str]) -> bool:
    if not attributes or tag in _TABLE_PARTS:  # a row or cell needs its place under the headers
        return False
    is_hidden = "hidden" in attributes or attributes.get("type", "").lower() == "hidden"
    return is_hidden or _UNDISPLAYED.search(attributes.get("style", "")) is not None


def _span(attributes: Mapping[str, str], name: str) -> int:
    digits = _SPAN.match(attributes.get(name, ""))
    return min(int(digits[0]), MAX_CELL_SPAN) if digits else 1


def _inline_file(number: int, encoded: str) -> Member:
    def decoded() -> BytesIO:
        return BytesIO(b64decode(unquote_to_bytes(encoded) + b"=="))

    return Member(f"inline file {number}", len(encoded) * 3 // 4, decoded, inline=True)
