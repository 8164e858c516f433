"""Web pages and the HTML bodies of mail."""

import re
from base64 import b64decode
from codecs import iterdecode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from io import BytesIO
from urllib.parse import quote, unquote_to_bytes

from lxml import etree

from extractors.archives.streams import stream_of
from extractors.blocks import PROPERTIES, WHOLE_FILE, PartKind, Place
from extractors.limits import MIB
from extractors.source import Member, Piece, Source
from extractors.text.attributes import attribute_line, is_identifier
from extractors.text.flow import MAX_CELL_SPAN, Flow
from extractors.text.lines import prose_blocks

STREAMS = True

_CHUNK_BYTES = MIB
_TAG_CHARACTERS = 4096
_REMEMBERED_LINES = 50_000  # of unseen text, which are not repeated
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
_DATA_URL = re.compile(r"\s*data:(?:[\w.+-]+/[\w.+-]+)?(?:;[^,]{0,200})?,", re.IGNORECASE)
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
# The parser drops a tag in which the file ends, so whatever may be open is closed after a mark.
_END = "\ufdd0"  # Unicode keeps this code for a program's own use
_CLOSING = f"{_END}\"'>"


def read(source: Source) -> Iterator[Piece]:
    chunks = iter(partial(source.file.read, _CHUNK_BYTES), b"")
    return _read_chunks(iterdecode(chunks, source.encoding, errors="replace"), WHOLE_FILE)


def read_markup(markup: str, place: Place) -> Iterator[Piece]:
    return _read_chunks([markup], place)


def _read_chunks(chunks: Iterable[str], place: Place) -> Iterator[Piece]:
    # Events, not a tree: libxml2 silently drops whatever unclosed tags nest too deeply.
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    # It pulls the text itself, since it would keep all that it was fed.
    etree.parse(stream_of(_prepared(chunks)), parser)
    unseen = replace(place, hidden=True)
    yield from page.shown.blocks(place)
    yield from page.undisplayed.blocks(unseen.within("hidden text"))
    yield from page.unseen.blocks(unseen.within(PartKind.MARKUP))
    yield from prose_blocks(page.properties, PROPERTIES)
    yield from page.members


def _prepared(chunks: Iterable[str]) -> Iterator[bytes]:
    for markup in _with_whole_tags(chunks):
        markup = _EMPTY_RAW_TEXT.sub(r"\1></\2>", _DOCUMENT_END.sub("", markup))
        if "<" not in markup and "\r" not in markup:
            markup = markup.replace("\n", "\r\n", 1)  # at which libxml2 hands over its text so far
        yield markup.replace(_END, "").encode()
    yield _CLOSING.encode()


def _with_whole_tags(chunks: Iterable[str]) -> Iterator[str]:
    """Give the same text, cut before a tag wherever one is near a chunk's end."""
    text = ""
    for chunk in chunks:
        end = text.rfind("<", -_TAG_CHARACTERS)
        end = len(text) if end < 0 else end
        yield text[:end]
        text = text[end:] + chunk
    yield text


class _Page:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.shown, self.undisplayed = Flow(), Flow()
        self.properties: list[str] = []
        self.unseen = Flow()  # in the file, but not on the screen
        self.members: list[Member] = []
        self._unseen_lines: set[str] = set()
        self._code: list[str] | None = None  # collects while inside a script or style
        self._undisplayed_depth = 0
        self._preformatted = 0
        self._after_space = False
        self._spans: list[_Spans] = []
        self._inline_files: set[str] = set()
        self._drawing_depth = 0
        self._list_name = ""  # of the drop-down list whose options follow
        self._has_ended = False

    @property
    def flow(self) -> Flow:
        return self.undisplayed if self._undisplayed_depth else self.shown

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._undisplayed_depth or _is_undisplayed(tag, attributes):
            self._undisplayed_depth += 1
        self._drawing_depth += _is_drawing(tag)
        if _END in tag or any(_END in name or _END in value for name, value in attributes.items()):
            attributes = self._cut_attributes(tag, attributes)
        elif is_identifier(tag):  # such as <jana@example.org>, which its writer meant as text
            self._add_unseen(tag)
        if attributes:
            self._note_attributes(tag, attributes)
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
            case "input" if not _is_hidden_field(attributes):
                self.flow.write(f" {attributes.get('value', '')} ")
            case _ if not is_inline(tag):
                self.flow.end_paragraph()
        self._preformatted += tag in _PREFORMATTED_TAGS

    def end(self, tag: str) -> None:
        self._preformatted -= tag in _PREFORMATTED_TAGS
        self._drawing_depth -= _is_drawing(tag)
        match tag:
            case "script" | "style":
                if tag == "script" and self._code:
                    self._add_unseen("".join(self._code))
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
        text = self._before_end(text)
        if self._code is not None:
            self._code.append(text)
        elif self._preformatted:
            lines, line_end, rest = text.rpartition("\n")
            self.flow.write(lines + line_end)
            if line_end and not self._spans:  # lest a whole log be one paragraph
                self.flow.end_paragraph()
            self.flow.write(rest)
        else:
            text = _WHITE_SPACE.sub(" ", text)
            self.flow.write(text.removeprefix(" ") if self._after_space else text)
            self._after_space = text.endswith(" ")

    def comment(self, text: str) -> None:
        if not text.startswith(_MARKUP_COMMENTS):
            self._add_unseen(self._before_end(text))

    def close(self) -> None:
        """lxml requires it."""

    def _add_unseen(self, text: str) -> None:
        if text not in self._unseen_lines:
            if len(self._unseen_lines) == _REMEMBERED_LINES:
                self._unseen_lines.clear()
            self._unseen_lines.add(text)
            self.unseen.add_paragraph(text)

    def _before_end(self, text: str) -> str:
        if self._has_ended:
            return ""
        text, mark, _ = text.partition(_END)
        self._has_ended = bool(mark)
        return text

    def _cut_attributes(self, tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
        """Those of the tag in which the file ends. It may be no tag, but text after a "<"."""
        words = [self._before_end(tag)]
        kept = {}
        for written in attributes.items():
            name, value = map(self._before_end, written)
            if value:
                kept[name] = value
            else:
                words.append(name)
        self._add_unseen(" ".join(words[bool(kept) :]))
        return kept

    def _note_attributes(self, tag: str, attributes: Mapping[str, str]) -> None:
        texts = {}
        for name, value in attributes.items():
            if name == "srcdoc":
                self._add_inline_file(f"data:,{quote('<html>' + value)}")
            elif _DATA_URL.match(value):
                self._add_inline_file(value)
            else:
                texts[name] = value
        if tag == "meta" and (name := texts.get("name", "").lower()) in _PROPERTY_NAMES:
            if content := texts.pop("content", ""):
                self.properties.append(f"{name}: {content}")
        elif tag == "input" and not (texts.keys() & {"name", "id"} or _is_hidden_field(texts)):
            texts.pop("value", "")  # it is read where it is shown, and no name would tell more
        elif tag == "select":
            self._list_name = texts.get("name", "")
        elif tag == "option":
            texts.setdefault("name", self._list_name)
        if _is_unchosen(tag, texts) and not is_identifier(texts.get("value", "")):
            texts.pop("name", "")  # "religion: Catholic" would read as an answer
            texts.pop("id", "")
        self._add_unseen(attribute_line(texts, in_drawing=self._drawing_depth > 0))

    def _add_inline_file(self, url: str) -> None:
        if url not in self._inline_files:
            self._inline_files.add(url)
            self.members.append(_inline_file(len(self._inline_files), url))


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


def _is_drawing(tag: str) -> bool:
    return tag == "svg" or tag.startswith("v:")  # the latter are Office's shapes


def _is_unchosen(tag: str, attributes: Mapping[str, str]) -> bool:
    is_choice = tag == "option" or attributes.get("type", "").lower() in ("radio", "checkbox")
    return is_choice and "selected" not in attributes and "checked" not in attributes


def _is_hidden_field(attributes: Mapping[str, str]) -> bool:
    return attributes.get("type", "").lower() == "hidden"


def _is_undisplayed(tag: str, attributes: Mapping[str, str]) -> bool:
    if not attributes or tag in _TABLE_PARTS:  # a row or cell needs its place under the headers
        return False
    is_hidden = "hidden" in attributes or _is_hidden_field(attributes)
    return is_hidden or _UNDISPLAYED.search(attributes.get("style", "")) is not None


def _span(attributes: Mapping[str, str], name: str) -> int:
    digits = _SPAN.match(attributes.get(name, ""))
    return min(int(digits[0]), MAX_CELL_SPAN) if digits else 1


def _inline_file(number: int, url: str) -> Member:
    def decoded() -> BytesIO:
        kind, _, encoded = url.partition(",")
        data = unquote_to_bytes(encoded)
        return BytesIO(b64decode(data + b"==") if kind.lower().endswith("base64") else data)

    return Member(f"inline file {number}", None, decoded, inline=True)
