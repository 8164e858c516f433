"""The text that Office XML keeps in attributes, and in formulas outside a sheet's cells."""

from collections.abc import Iterator

from extractors.blocks import PartKind
from extractors.excel.formulas import choices, defined_name, parse_formula, unshown
from extractors.text.links import link_text
from extractors.text.stories import CHOICES, DESCRIPTIONS, PROMPTS, TEXT_BOX, Aside
from extractors.word.fields import field_asides
from extractors.xml import Element, attribute, local_name, text_of

# By element, the story of each attribute.
_STORIES: dict[str, dict[str, str]] = {
    **{name: {"title": DESCRIPTIONS, "descr": DESCRIPTIONS} for name in ("docPr", "cNvPr")},
    **{name: {"val": DESCRIPTIONS} for name in ("tblCaption", "tblDescription")},
    **{name: {"alt": DESCRIPTIONS, "href": PartKind.LINKS} for name in ("shape", "rect", "oval")},
    "imagedata": {"href": PartKind.LINKS, "src": PartKind.LINKS},
    "textpath": {"string": TEXT_BOX},  # WordArt and watermarks
    **{name: {"tooltip": PROMPTS} for name in ("hyperlink", "hlinkClick", "hlinkHover")},
    "hlink": {"dest": PartKind.LINKS, "screenTip": PROMPTS},  # in Word 2003's XML
    "attachedTemplate": {"val": PartKind.LINKS},
    "listItem": {"displayText": CHOICES, "value": CHOICES},
    **{name: {"val": CHOICES} for name in ("listEntry", "item", "filter", "customFilter")},
    "inputCells": {"val": CHOICES},  # of a scenario
    **{name: {"val": PROMPTS} for name in ("helpText", "statusText")},
    **{name: {"val": PartKind.LINKS} for name in ("connectString", "query")},  # of a mail merge
    "dataValidation": dict.fromkeys(("promptTitle", "prompt", "errorTitle", "error"), PROMPTS),
}
_FORMULAS = {
    **dict.fromkeys(("formula1", "formula2"), choices),  # of a validation
    **dict.fromkeys(("cfRule", "calculatedColumnFormula", "totalsRowFormula"), unshown),
}
ASIDE_ELEMENTS = frozenset(
    {*_STORIES, *_FORMULAS, "default", "definedName", "fldSimple", "Relationship"}
)


def element_asides(name: str, element: Element) -> Iterator[Aside]:
    """What one of the `ASIDE_ELEMENTS` holds."""
    if name in _STORIES:
        values = {attribute(element, key): story for key, story in _STORIES[name].items()}
        for value, story in values.items():
            yield story, link_text(value) if story == PartKind.LINKS else value
        if name == "hyperlink":  # a relation has the target, but not what follows its "#"
            yield (
                PartKind.LINKS,
                link_text(f"#{attribute(element, 'location') or attribute(element, 'anchor')}"),
            )
    elif name in _FORMULAS:
        yield _FORMULAS[name](parse_formula(" ".join(map(str, element.itertext()))))
    elif name == "default" and local_name(element.getparent()) == "textInput":
        yield PROMPTS, attribute(element, "val")
    elif name == "definedName":
        formula = parse_formula(text_of(element) or attribute(element, "refersTo"))
        yield defined_name(attribute(element, "name"), formula)
        yield PROMPTS, attribute(element, "comment")
    elif name == "fldSimple":
        yield from field_asides(attribute(element, "instr"))
    elif name == "Relationship" and attribute(element, "TargetMode") == "External":
        target = attribute(element, "Target")  # in a package that is one XML file
        yield PartKind.LINKS, link_text(target)
