"""The text under an OpenDocument element, with notes, comments and the like apart from it."""

from binascii import a2b_base64
from collections import defaultdict
from collections.abc import Container, Iterator

from extractors.blocks import PartKind, Place
from extractors.odf.attributes import element_asides
from extractors.source import Member, Piece
from extractors.text.flow import MAX_CELL_SPAN, Flow
from extractors.text.stories import (
    DELETED,
    DESCRIPTIONS,
    HIDDEN_TEXT,
    MAIN,
    PROMPTS,
    TEXT_BOX,
    VARIABLES,
    add_asides,
    story_blocks,
)
from extractors.xml import Element, attribute, local_name

_STORIES = {
    **dict.fromkeys(["header", "header-left", "header-first", "header-decl"], PartKind.HEADER),
    **dict.fromkeys(["footer", "footer-left", "footer-first", "footer-decl"], PartKind.FOOTER),
    **dict.fromkeys(["note", "footnote"], "footnotes"),
    **dict.fromkeys(["desc", "title"], DESCRIPTIONS),
    **dict.fromkeys(["help-message", "error-message"], PROMPTS),
    "endnote": "endnotes",
    "annotation": "comments",
    "notes": "notes",
    "master-page": PartKind.TEMPLATE,
    "forms": "form",
    "tracked-changes": DELETED,
    "variable-decls": VARIABLES,
    "user-field-decls": VARIABLES,
    "hidden-text": HIDDEN_TEXT,
}
_PARAGRAPHS = frozenset(
    {"p", "h", "creator", "note-citation", "region-left", "region-center", "region-right"}
)
_CHARACTERS = {"s": " ", "tab": "\t", "tab-stop": "\t", "line-break": "\n"}
_BOOKKEEPING = frozenset(
    {"date", "date-string", "note-citation", "creator-initials", "meta", "settings", "scripts"}
    | {"page-number", "page-count", "sheet-name", "time"}
)
_VALUE_ATTRIBUTES = ("current-value", "string-value", "value")
_VALUE_HOLDERS = frozenset({"user-field-decl", "hidden-text"})
_CHANGE_MARKS = ("change-start", "change-end")
_KEPT_IN_TABLE = ("table-row", "table-cell")  # even if hidden, they need their headers
_CELLS = frozenset({"table-cell", "covered-table-cell"})
_WHITE_SPACE = str.maketrans("\t\r\n", "   ")


def repeats(element: Element, direction: str) -> int:
    """How many like "rows" or "columns" the element stands for."""
    return max(int(attribute(element, f"number-{direction}-repeated") or 1), 1)


def is_hidden(element: Element, hidden_styles: Container[str] = ()) -> bool:
    for key, value in element.items():
        match str(key).rpartition("}")[2], value:
            case ("display", "none") | ("visibility", "collapse" | "filter"):
                return True
            case "style-name", _ if value in hidden_styles:
                return True
    return False


class Walk:
    def __init__(self, hidden_styles: Container[str]) -> None:
        self.flows: defaultdict[str, Flow] = defaultdict(Flow, {MAIN: Flow()})
        self._hidden_styles = hidden_styles
        self._files: list[bytes] = []
        self._deletions: set[str] = set()
        self._in_deletion = False  # a flat file leaves deleted text in place, between two marks

    def pieces(self, place: Place) -> Iterator[Piece]:
        yield from story_blocks(self.flows, place)
        for number, data in enumerate(self._files, 1):
            yield Member.of_bytes(f"object {number}", data, inline=True, hidden=place.hidden)

    def add_children(self, element: Element, story: str = MAIN, is_inline: bool = False) -> None:
        """Between paragraphs, white space only lays out the markup."""
        self._write(element.text, story, is_inline)
        for child in element:
            if isinstance(child.tag, str):  # not an entity reference
                self._add(child, story, is_inline)
            self._write(child.tail, story, is_inline)

    def _write(self, text: str | None, story: str, is_inline: bool) -> None:
        if text and (is_inline or not text.isspace()):
            self._flow(story).write(text.translate(_WHITE_SPACE))

    def _flow(self, story: str) -> Flow:
        return self.flows[DELETED if self._in_deletion else story]

    def _add(self, element: Element, outer_story: str, is_inline: bool) -> None:
        name = local_name(element)
        if name in _CHARACTERS:
            self._flow(outer_story).write(_CHARACTERS[name])
        elif name == "binary-data":
            self._files.append(a2b_base64(element.text or ""))
        elif name in _CHANGE_MARKS and attribute(element, "change-id") in self._deletions:
            self.flows[DELETED].end_paragraph()
            self._in_deletion = name == "change-start"
        elif name not in _BOOKKEEPING and not _is_preview(element, name):
            story = self._story(element, name, outer_story, is_inline)
            self._add_attributes(element, name, story)
            self._add_structure(element, name, story, is_inline and story == outer_story)
            if story != outer_story:
                self.flows[story].end_paragraph()

    def _story(self, element: Element, name: str, outer_story: str, is_inline: bool) -> str:
        if outer_story in (DELETED, HIDDEN_TEXT):
            return outer_story
        if name not in _KEPT_IN_TABLE and is_hidden(element, self._hidden_styles):
            return HIDDEN_TEXT
        is_drawn = ":drawing:" in element.tag or "/drawing}" in element.tag
        if is_inline and is_drawn:  # it would split the sentence in which it is anchored
            return TEXT_BOX
        if name == "note" and attribute(element, "note-class") == "endnote":
            return "endnotes"
        is_field = name == "title" and is_inline
        return outer_story if is_field else _STORIES.get(name, outer_story)

    def _add_attributes(self, element: Element, name: str, story: str) -> None:
        add_asides(self.flows, element_asides(name, element))
        if name == "changed-region" and element.find("{*}deletion") is not None:
            self._deletions.add(attribute(element, "id"))
        elif (
            name in _VALUE_HOLDERS
            or _is_unshown_variable(element, name)
            or (story == "form" and name not in ("property", "option"))
        ):
            values = filter(None, (attribute(element, key) for key in _VALUE_ATTRIBUTES))
            if value := next(values, ""):
                label = attribute(element, "name")
                self.flows[story].add_paragraph(f"{label}: {value}" if label else value)

    def _add_structure(self, element: Element, name: str, story: str, is_inline: bool) -> None:
        flow = self.flows[story]
        if name == "table":
            flow.start_table()
        elif name == "table-row":
            flow.start_row()
        elif name in _CELLS:
            flow.start_cell()
        self.add_children(element, story, is_inline or name in _PARAGRAPHS)
        if name == "table":
            flow.end_table()
        elif name in _CELLS:
            flow.skip_cells(min(repeats(element, "columns"), MAX_CELL_SPAN) - 1)
        elif name in _PARAGRAPHS:
            self._flow(story).in_heading = name == "h"
            self._flow(story).end_paragraph()
            self._flow(story).in_heading = False


def _is_unshown_variable(element: Element, name: str) -> bool:
    return name == "variable-set" and is_hidden(element)


def _is_preview(element: Element, name: str) -> bool:
    """Whether this is a picture of the table or the document that shares its frame."""
    return name == "image" and any(
        map(len, element.itersiblings("{*}table", "{*}object", preceding=True))
    )
