"""The instructions of Word's fields, and the bookmarks and styles that are known by a name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from extractors.rewriting.office.links import Link
from extractors.rewriting.office.pruning import remove
from extractors.rewriting.office.slots import (
    attribute_slot,
    inner_slots,
    text_slot,
    without_quotes,
)
from extractors.rewriting.passages import Slot
from extractors.xml import Element, attribute, local_name, text_of

_INSTRUCTIONS = ("instrText", "delInstrText")
FIELD_PLACES = frozenset({*_INSTRUCTIONS, "fldSimple@instr", "bookmarkStart@", "hyperlink@anchor"})

# Any other may fetch a file or carry an add-in's data; only its result is kept.
_KEPT_FIELD = re.compile(
    r"\s*(=|(PAGE|NUMPAGES|SECTION|SECTIONPAGES|TOC|TC|INDEX|XE|SEQ|REF|PAGEREF|NOTEREF|STYLEREF"
    r"|DATE|TIME|HYPERLINK|MERGEFIELD|IF|QUOTE|SYMBOL|LISTNUM|AUTONUM|TITLE|SUBJECT|DOCPROPERTY"
    r"|FORMTEXT|FORMCHECKBOX|FORMDROPDOWN)\b)",
    re.IGNORECASE,
)
_ARGUMENTS = re.compile(
    r'^\s*[A-Z]+\b|\\[*@#]\s*(?:"[^"]*"|\S+)|\\\S|(?P<text>[^\s"\\][^"\\]*(?<!\s))'
)
_TARGET = re.compile(r'^\s*HYPERLINK\s+(?:\\[hnm]\s+)*"?(?P<text>(?<=")[^"]*|[^\s"\\]+)', re.I)
_BOOKMARK_USE = re.compile(r'(\b(?:REF|PAGEREF|NOTEREF)\s+|\\[lb]\s+"?)(\w+)', re.IGNORECASE)
_OWN_BOOKMARK = re.compile(r"_(Toc|Ref|Hlk)\d+|_GoBack|_top")
_STYLE_USES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "numStyleLink")


@dataclass(slots=True)
class Field:
    codes: list[Slot] = field(default_factory=list)  # several, if other fields stand between
    results: list[Element] = field(default_factory=list)

    def result(self) -> str:
        return "".join(map(text_of, self.results))


def fields(root: Element) -> Iterator[Field]:
    """Pieces of an instruction that follow each other are joined in the first."""
    for simple in root.iter("{*}fldSimple"):
        yield Field([_value(simple, "instr")], [simple])
    stack, previous = [Field()], ""
    for element in list(root.iter(*(f"{{*}}{name}" for name in ("fldChar", "t", *_INSTRUCTIONS)))):
        name = local_name(element)
        if name == "t":
            stack[-1].results.append(element)
        elif name in _INSTRUCTIONS and name == previous:
            stack[-1].codes[-1].change(stack[-1].codes[-1].text + (element.text or ""))
            remove(element)
        elif name in _INSTRUCTIONS:
            stack[-1].codes.append(text_slot(element))
        elif attribute(element, "fldCharType") == "begin":
            stack.append(Field())
        elif attribute(element, "fldCharType") == "end" and len(stack) > 1:
            yield stack.pop()
        previous = name
    yield from stack


def is_kept(field: Field) -> bool:
    return not field.codes or _KEPT_FIELD.match(field.codes[0].text) is not None


def link_of(field: Field) -> Link | None:
    """Of the instruction, only the target is kept: its tooltip may repeat it."""
    if not field.codes or not (target := _TARGET.match(field.codes[0].text)):
        return None
    first, *others = field.codes
    first.change(f' HYPERLINK "{target["text"]}" ')
    for code in others:
        code.change("")
    return Link(target["text"], lambda new: first.change(f' HYPERLINK "{new}" '))


def arguments(field: Field) -> list[Slot]:
    return [slot for code in field.codes for slot in inner_slots(code, _ARGUMENTS, without_quotes)]


def number_bookmarks(roots: Sequence[Element], codes: Sequence[Slot]) -> None:
    """Nobody sees their names, which are often made of a heading's words."""
    names: dict[str, str] = {}

    def numbered(name: str) -> str:
        if not name or _OWN_BOOKMARK.fullmatch(name):
            return name
        return names.setdefault(name.lower(), f"_Ref{len(names) + 1}")

    for root in roots:
        for tag, key in (("bookmarkStart", "name"), ("hyperlink", "anchor")):
            for slot in (_value(element, key) for element in root.iter(f"{{*}}{tag}")):
                slot.change(numbered(slot.text))
    for code in codes:
        code.change(_BOOKMARK_USE.sub(lambda use: use[1] + numbered(use[2]), code.text))


def number_styles(roots: Sequence[Element]) -> None:
    """The ID of a user's own style is its name without the spaces."""
    styles = (style for root in roots for style in root.iterfind("{*}style"))
    ids = [_value(style, "styleId") for style in styles if attribute(style, "customStyle")]
    numbered = {id.text: f"OwnStyle{number}" for number, id in enumerate(ids, 1)}
    tags = [f"{{*}}{name}" for name in (*_STYLE_USES, "styleLink")]
    for slot in ids + [_value(use, "val") for root in roots for use in root.iter(*tags)]:
        slot.change(numbered.get(slot.text, slot.text))


def _value(element: Element, name: str) -> Slot:
    """An attribute in its element's namespace, as all of Word's are."""
    return attribute_slot(element, element.tag.removesuffix(local_name(element)) + name)
