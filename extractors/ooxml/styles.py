"""Tells which of a Word document's styles are those of headings, whatever their language."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO

from extractors.failures import is_content_error
from extractors.xml import Element, attribute, parse

_BUILT_IN = re.compile(r"heading [1-9]", re.IGNORECASE)  # in English in every language's Word
_BODY_LEVEL = "9"
_MOST_ANCESTORS = 10


def heading_styles(open_styles: Callable[[], AbstractContextManager[IO[bytes]]]) -> set[str]:
    """Give the ids of the headings' styles. Damaged styles hide no text, so they leave no gap."""
    try:
        with open_styles() as file:
            return _in_outline(file)
    except Exception as error:
        if not is_content_error(error):
            raise
        return set()


def _in_outline(file: IO[bytes]) -> set[str]:
    """Find the styles that have a level in the outline, or inherit one."""
    is_heading, parents = {}, {}
    for _, tag, style in parse(file, ["style", "styles"]):
        if tag == "styles":  # in Word 2003's XML the whole text follows
            break
        name, level = attribute(style, "styleId"), style.find("{*}pPr/{*}outlineLvl")
        parents[name] = _value(style.find("{*}basedOn"))
        if level is not None:
            is_heading[name] = is_heading_level(level)
        elif _BUILT_IN.fullmatch(_value(style.find("{*}name"))):
            is_heading[name] = True
    for _ in range(_MOST_ANCESTORS):
        inherited = {name: is_heading[at] for name, at in parents.items() if at in is_heading}
        is_heading = inherited | is_heading
    return {name for name in is_heading if is_heading[name]}


def is_heading_level(outline_level: Element) -> bool:
    return _value(outline_level) != _BODY_LEVEL


def _value(element: Element | None) -> str:
    return "" if element is None else attribute(element, "val")
