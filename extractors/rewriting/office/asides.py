"""Text outside paragraphs and cells: alt text, properties, form defaults, a chart's values.

Only what is known to be a matter of looks, or is plainly a number or a keyword, is passed over.
"""

import re
from collections.abc import Container, Iterator

from extractors.rewriting.office.paragraphs import RUN_TEXTS
from extractors.rewriting.office.slots import (
    attribute_slot,
    inner_slots,
    text_slot,
    without_quotes,
)
from extractors.rewriting.passages import Line, Slot
from extractors.xml import Element, attribute, local_name

_TOKEN = re.compile(
    r"[a-z]{1,24}([A-Z][a-z]*|\d{1,3})*|[-+\d.,; E]*(%|pt|in|cm|mm|px|f)?|#?[\dA-Fa-f]{3,20}"
    r"|\{[-\dA-Fa-f]{36}\}|(\$?[A-Z]{0,3}\$?\d+[: ]?)+|[a-z]{2,3}(-[A-Za-z]{2,4})+|True|False"
)
# An attribute by its name, by that of its element, or by both.
_ALWAYS_TEXT = frozenset(
    {
        *("descr", "title", "alt", "tooltip", "display", "displayText", "string", "prompt"),
        *("promptTitle", "error", "errorTitle", "comment", "text", "description", "name"),
        *("altText", "altTextSummary", "totalsRowLabel", "listItem@value", "filter@val"),
        *("customFilter@val", "alias@val", "tag@val", "default@val", "listEntry@val"),
        *("name@val", "tblCaption@val", "tblDescription@val", "helpText@val", "statusText@val"),
    }
)
_LOOKS = frozenset(
    {
        *("Ignorable", "Requires", "uri", "typeface", "script", "panose", "style", "path", "eqn"),
        *("fmla", "id", "spid", "type", "adj", "connectlocs", "textboxrect", "fillcolor", "color"),
        *("color2", "strokecolor", "position", "xrange", "yrange", "styleId", "csCatId"),
        *("rFonts@", "font@", "altName@", "rFont@", "sym@", "mathFont@", "charset@", "lang@"),
        *("lsdException@", "compatSetting@", "gd@", "activeWritingStyle@", "tableStyles@"),
        *("tableStyleInfo@", "tableStyle@", "docPartGallery@", "dateFormat@", "lid@"),
        *("pStyle@", "rStyle@", "tblStyle@", "basedOn@", "next@", "link@", "numStyleLink@"),
        *("styleLink@", "clickAndTypeStyle@", "defaultTableStyle@", "fileVersion@"),
        *("noLineBreaksAfter@", "noLineBreaksBefore@", "ClientData@", "cell3D@"),
    }
)
_FORMAT_LITERAL = re.compile(r'"(?P<text>[^"]*)"')
_ESCAPED_WORDS = re.compile(r"(?:\\[^\W\d]){2}(?:\\[\w ])*")
_MARGIN_TEXT = re.compile(r'&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d+|[^&])|(?P<text>(?:[^&]|&&)+)')
_NUMBER = re.compile(r"-?\d+(\.\d+)?([Ee][-+]?\d+)?")


def aside_lines(root: Element, handled: Container[str]) -> Iterator[Line]:
    """`handled` names the texts, as "element", and attributes that are cleaned elsewhere."""
    for element in _outside_cells(root):
        name = local_name(element)
        for key, value in element.items():
            if _is_text(element, name, str(key), str(value), handled):
                yield from _attribute_lines(element, str(key))
        if (element.text or "").strip() and name not in RUN_TEXTS and name not in handled:
            yield from _text_lines(element, name)


def _outside_cells(root: Element) -> Iterator[Element]:
    yield root
    for child in root:
        if local_name(child) != "sheetData":
            yield from child.iter("*")


def _is_text(element: Element, name: str, key: str, value: str, handled: Container[str]) -> bool:
    namespace, _, key = key.rpartition("}")
    names = (key, f"{name}@", f"{name}@{key}")
    if namespace.endswith("relationships") or any(each in handled for each in names[1:]):
        return False
    if (
        f"@{key}" in handled
        or not value
        or not _LOOKS.isdisjoint(names)
        or _is_stock(element, name)
    ):
        return False
    return not _ALWAYS_TEXT.isdisjoint(names) or not _TOKEN.fullmatch(value)


def _is_stock(element: Element, name: str) -> bool:
    """The name of a font, or of a style that comes with Office."""
    parent = element.getparent()
    if name == "name" and parent is not None and local_name(parent) in ("font", "style"):
        return not attribute(parent, "customStyle")
    return name == "cellStyle" and "builtinId" in element.attrib


def _attribute_lines(element: Element, key: str) -> Iterator[Line]:
    slot = attribute_slot(element, key)
    if key == "formatCode":
        return _format_lines(slot)
    return iter([[slot]])


def _text_lines(element: Element, name: str) -> Iterator[Line]:
    slot, parent = text_slot(element), element.getparent()
    if name.endswith(("Header", "Footer")):
        yield from ([each] for each in inner_slots(slot, _MARGIN_TEXT, _margin_text))
    elif name == "formatCode":
        yield from _format_lines(slot)
    elif parent is not None and local_name(parent) == "property":
        yield [
            Slot(f"{parent.get('name')}: "),
            Slot(slot.text, lambda text: _retype(element, text)),
        ]
    elif local_name(parent) == "coreProperties":
        yield [Slot(f"{name}: "), slot]
    elif name == "v" and _NUMBER.fullmatch(slot.text):  # a point of a chart
        yield [Slot(slot.text, lambda text: slot.change(text if _NUMBER.fullmatch(text) else "0"))]
    elif name in ("v", "text") or not _TOKEN.fullmatch(" ".join(slot.text.split())):
        yield [slot]


def _format_lines(code: Slot) -> Iterator[Line]:
    code.change(_ESCAPED_WORDS.sub(lambda word: '"' + word[0].replace("\\", "") + '"', code.text))
    literals = inner_slots(code, _FORMAT_LITERAL, without_quotes)
    return ([slot] for slot in literals if any(map(str.isalnum, slot.text)))


def _margin_text(text: str) -> str:
    """An ampersand opens a code, and a digit would go on with a font's size."""
    return " " * text[:1].isdigit() + re.sub("&&?", "&&", text)


def _retype(value: Element, text: str) -> None:
    """A property that was a number or a date may be neither any more."""
    value.tag = value.tag.removesuffix(local_name(value)) + "lpwstr"
    value.text = text
