"""The text of any Office XML part. The dialects share their element names, so one walk does."""

from binascii import a2b_base64
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import IO

from extractors.binary import Cursor
from extractors.blocks import Block, PartKind, Place
from extractors.failures import salvaging
from extractors.ooxml.attributes import ASIDE_ELEMENTS, element_asides
from extractors.ooxml.styles import is_heading_level
from extractors.text.boilerplate import has_stock_words_only
from extractors.text.flow import Flow
from extractors.text.stories import (
    DELETED,
    HIDDEN_TEXT,
    MAIN,
    TEXT_BOX,
    add_asides,
    end_unseen_runs,
    story_blocks,
)
from extractors.word.fields import FORM_FIELD_START, field_asides, form_field_asides
from extractors.xml import Element, attribute, discard, local_name, parse

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WHOLE_TEXTS = ("text", "author", "v", "pt")  # comments, their authors and cached values
_TEXT_ATTRIBUTES = {
    "comment": "author",
    "cmAuthor": "name",
    "author": "name",
    "person": "displayName",
    "s": "v",  # a string in a pivot cache
    "dbPr": "connection",  # how a workbook logs in to a database
    "docVar": "val",
    "header": "userName",  # of a change log
}
_INSTRUCTIONS = ("instrText", "delInstrText")
_STRUCTURE = ("p", "tbl", "tr", "tc", "gridSpan", "gridBefore", "is", "Fallback")
_INNER_STORIES = {
    "txbxContent": TEXT_BOX,
    # Word 2003's XML has these in the body, where a DOCX gives each a part.
    "hdr": PartKind.HEADER,
    "ftr": PartKind.FOOTER,
    "footnote": "footnotes",
    "endnote": "endnotes",
    "annotation": "",
}
_ANNOTATIONS = {"Word.Comment": "comments", "Word.Deletion": DELETED}
_TEMPLATES = ("sldMaster", "sldLayout", "notesMaster", "handoutMaster")
_NAMES = {
    *("t", "delText", "fldChar", "fldData", "ph", "sp", "del", "moveFrom", "vanish"),
    *_TEMPLATES,
    *_CHARACTERS,
    *_WHOLE_TEXTS,
    *_TEXT_ATTRIBUTES,
    *_INSTRUCTIONS,
    *ASIDE_ELEMENTS,
    *_STRUCTURE,
    *_INNER_STORIES,
}
_HEADING_SIGNS = ("pStyle", "outlineLvl")
_PRINTED_PLACEHOLDERS = ("hdr", "ftr")


def read_markup(
    file: IO[bytes], place: Place, headings: Container[str] | None = None
) -> Iterator[Block]:
    """Read a part. For a Word document's body, `headings` has the ids of its heading styles."""
    walk = _Walk(headings or ())
    walk.flows[MAIN].is_body = headings is not None
    names = _NAMES if headings is None else {*_NAMES, *_HEADING_SIGNS}
    with salvaging(parse(file, names, ("start", "end"))) as events:
        for event, name, element in events:
            if event == "start":
                walk.start(name, element)
            else:
                walk.end(name, element)
        walk.end_instructions()
        yield from story_blocks(walk.flows, place)


class _Walk:
    """Text boxes and deletions get flows of their own, lest they split the words around them."""

    def __init__(self, headings: Container[str]) -> None:
        self._headings = headings
        self.flows: defaultdict[str, Flow] = defaultdict(Flow)
        self._flow = self.flows[MAIN]
        self._interrupted: list[tuple[Element, Flow]] = []  # by a story within a story
        self._fallback_depth = 0  # a fallback repeats its sibling for older programs
        self._deletion_depth = 0
        self._hidden_run: Element | None = None
        self._is_template = False
        self._in_prompt = False  # "Click to edit the title"
        self._instructions: list[list[str]] = [[]]  # of the open fields; runs may split them

    def start(self, name: str, element: Element) -> None:
        if name == "Fallback":
            self._fallback_depth += 1
        if self._fallback_depth:
            return
        match name:
            case "tbl":
                self._flow.start_table()
            case "tr":
                self._flow.start_row()
            case "tc":
                self._flow.start_cell()
            case _ if name in _INNER_STORIES and (label := _inner_story(name, element)):
                self._interrupted.append((element, self._flow))
                self._flow = self.flows[label]
            case "del" | "moveFrom":
                self._deletion_depth += 1
            case _ if name in _TEMPLATES:
                self._is_template = True

    def end(self, name: str, element: Element) -> None:
        if self._fallback_depth:
            self._fallback_depth -= name == "Fallback"
            return
        match name:
            case "t" if not self._in_prompt:
                if not (self._is_template and _is_placeholder_name(element)):
                    self._write(element.text or "", element)
            case "delText":
                self.flows[DELETED].write(element.text or "")
            case "p":
                self._flow.end_paragraph()
                self._flow.in_heading = False
                end_unseen_runs(self.flows)
                discard(element)
            case "pStyle" | "outlineLvl":
                self._note_heading(name, element)
            case "tr":
                discard(element)
            case "gridSpan":
                self._flow.skip_cells(int(attribute(element, "val")) - 1)
            case "gridBefore":
                self._flow.skip_cells(int(attribute(element, "val")))
            case "tbl":
                self._flow.end_table()
            case _ if self._interrupted and self._interrupted[-1][0] is element:
                self._flow.end_paragraph()
                _, self._flow = self._interrupted.pop()
            case "is":  # a cell's text in a change log
                self._flow.end_paragraph()
            case "del" | "moveFrom":
                self._deletion_depth -= 1
            case _ if name in _INSTRUCTIONS:
                self._instructions[-1].append(element.text or "")
            case "fldChar":
                self._take_field_mark(attribute(element, "fldCharType"))
            case "vanish":
                self._note_hidden_run(element)
            case "ph":
                is_printed = attribute(element, "type") in _PRINTED_PLACEHOLDERS
                self._in_prompt = self._is_template and not is_printed
            case "sp":
                self._in_prompt = False
            case _ if name in _CHARACTERS:
                self._write_character(name, element)
            case _:
                self._add_aside(name, element)

    def end_instructions(self) -> None:
        """Read those of the fields that were never closed."""
        for pieces in self._instructions:
            add_asides(self.flows, field_asides("".join(pieces)))

    def _take_field_mark(self, kind: str) -> None:
        if kind == "begin":
            self._instructions.append([])
        elif kind == "end" and len(self._instructions) > 1:
            add_asides(self.flows, field_asides("".join(self._instructions.pop())))

    def _write_character(self, name: str, element: Element) -> None:
        run = element.getparent()
        if run is not None and local_name(run) in ("r", "p"):  # elsewhere, "tab" is a tab stop
            self._write(_CHARACTERS[name], element)

    def _write(self, text: str, element: Element) -> None:
        if self._deletion_depth or element.getparent() is self._hidden_run:
            self.flows[DELETED if self._deletion_depth else HIDDEN_TEXT].write(text)
        else:
            self._flow.write(text)
            end_unseen_runs(self.flows)

    def _note_heading(self, name: str, sign: Element) -> None:
        properties = sign.getparent()
        if properties is not None and local_name(properties.getparent()) == "p":  # not an old one
            has_style = attribute(sign, "val") in self._headings
            self._flow.in_heading = has_style if name == "pStyle" else is_heading_level(sign)

    def _note_hidden_run(self, vanish: Element) -> None:
        properties = vanish.getparent()
        if properties is not None and attribute(vanish, "val") not in ("0", "false", "off"):
            self._hidden_run = properties.getparent()

    def _add_aside(self, name: str, element: Element) -> None:
        if name in _WHOLE_TEXTS and not _is_plotted_number(element):
            self._flow.add_paragraph(element.text or "")
        if name in _TEXT_ATTRIBUTES:
            self._flow.add_paragraph(attribute(element, _TEXT_ATTRIBUTES[name]))
        elif name in ASIDE_ELEMENTS:
            add_asides(self.flows, element_asides(name, element))
        elif name == "fldData":  # Word 2003's XML keeps a form field as a DOC does
            data = a2b_base64(element.text or "")
            if data.startswith(FORM_FIELD_START):
                add_asides(self.flows, form_field_asides(Cursor(data)))


def _inner_story(name: str, element: Element) -> str:
    if name == "annotation":
        return _ANNOTATIONS.get(attribute(element, "type"), "")
    is_inner = name == "txbxContent" or local_name(element.getparent()) in ("r", "sectPr")
    return _INNER_STORIES[name] if is_inner else ""


def _is_placeholder_name(text: Element) -> bool:
    return any(map(str.isalpha, text.text or "")) and has_stock_words_only(text.text or "")


def _is_plotted_number(element: Element) -> bool:
    """A chart's coordinates say nothing without the picture."""
    return any(local_name(each) in ("numCache", "numDim") for each in element.iterancestors())
