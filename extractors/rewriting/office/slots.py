"""Slots over the text and the attributes of XML elements."""

import re
from collections.abc import Callable
from functools import partial

from extractors.rewriting.passages import Slot
from extractors.xml import Element

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def text_slot(element: Element) -> Slot:
    return Slot(element.text or "", partial(set_text, element))


def attribute_slot(element: Element, key: str) -> Slot:
    return Slot(element.get(key, ""), partial(element.set, key))


def set_text(element: Element, text: str) -> None:
    element.text = text
    if text != text.strip() and "drawingml" not in element.tag:  # which keeps spaces anyway
        element.set(_XML_SPACE, "preserve")


def inner_slots(whole: Slot, pattern: re.Pattern[str], escape: Callable[[str], str]) -> list[Slot]:
    """A slot for each match of the pattern's group `text`, in a formula or other code.

    >>> code = Slot('GREET "Jana"')
    >>> [name] = inner_slots(code, re.compile('"(?P<text>.*)"'), str.upper)
    >>> name.change("Eva"); code.text
    'GREET "EVA"'
    """
    pieces: list[str] = []
    slots = []
    position = 0

    def write(index: int, text: str) -> None:
        pieces[index] = escape(text)
        whole.change("".join(pieces))

    for match in pattern.finditer(whole.text):
        if match["text"]:
            pieces += whole.text[position : match.start("text")], match["text"]
            slots.append(Slot(match["text"], partial(write, len(pieces) - 1)))
            position = match.end("text")
    pieces.append(whole.text[position:])
    return slots


def without_quotes(text: str) -> str:
    return text.replace('"', "'")
