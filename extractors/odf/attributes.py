"""The text that OpenDocument keeps in attributes: links, choices, prompts and formulas."""

import re
from collections.abc import Iterator

from extractors.blocks import PartKind
from extractors.excel.formulas import choices, defined_name, parse_formula, unshown
from extractors.text.links import link_text
from extractors.text.stories import CHOICES, PROMPTS, Aside
from extractors.xml import Element, attribute

# By element, the story of each attribute.
_STORIES: dict[str, dict[str, str]] = {
    "a": {"title": PROMPTS},
    **{name: {"label": CHOICES, "value": CHOICES} for name in ("option", "item", "label")},
    "list-item": {"display-text": CHOICES, "value": CHOICES},  # of a content control
    **{name: {"value": CHOICES} for name in ("filter-condition", "filter-set-item")},
    **{name: {"title": PROMPTS} for name in ("help-message", "error-message")},
    **{name: {"description": PROMPTS} for name in ("text-input", "variable-input", "placeholder")},
    "drop-down": {"help": PROMPTS, "hint": PROMPTS},
    "conditional-text": dict.fromkeys(
        ("string-value-if-true", "string-value-if-false"), PartKind.FIELD_CODES
    ),
}
_FORMULAS = {
    "content-validation": ("condition", choices),
    "condition": ("value", unshown),  # of a conditional format
    **dict.fromkeys(
        ("conditional-text", "hidden-text", "hidden-paragraph"), ("condition", unshown)
    ),
    **dict.fromkeys(("variable-set", "expression"), ("formula", unshown)),
}
# The parameters in which LibreOffice keeps a form field from Word.
_PARAMETERS = {
    "Dropdown_ListEntry": CHOICES,
    **dict.fromkeys(("Content", "Description", "Help", "Hint"), PROMPTS),
}
_HREF = "{http://www.w3.org/1999/xlink}href"
_OUTSIDE_PACKAGE = re.compile(r"\.\./|/|[a-z][a-z.+-]*:", re.IGNORECASE)


def element_asides(name: str, element: Element) -> Iterator[Aside]:
    target = element.get(_HREF)
    if target and (name == "a" or _OUTSIDE_PACKAGE.match(target)):
        yield PartKind.LINKS, link_text(target)
    if name in _STORIES:
        values = {attribute(element, key): story for key, story in _STORIES[name].items()}
        yield from ((story, value) for value, story in values.items())
    if name in _FORMULAS:
        key, as_aside = _FORMULAS[name]
        yield as_aside(parse_formula(attribute(element, key)))
    elif name == "named-expression":
        formula = parse_formula(attribute(element, "expression"))
        yield defined_name(attribute(element, "name"), formula)
    elif name == "param" and attribute(element, "name") in _PARAMETERS:
        yield _PARAMETERS[attribute(element, "name")], attribute(element, "value")
    elif ":form:" in element.tag:  # a control of any kind
        yield PROMPTS, attribute(element, "title")
