"""The separate runs of text that a document has beside its body, in any word processor's format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from extractors.blocks import Block, PartKind, Place
from extractors.failures import salvaging
from extractors.text.flow import Flow

MAIN = ""
TEXT_BOX = "text box"
DELETED = "tracked deletions"
HIDDEN_TEXT = "hidden text"
DESCRIPTIONS = "descriptions"
VARIABLES = "variables"
CHOICES = "choices"  # of drop-down lists
PROMPTS = "prompts"  # and tooltips, help texts and error messages

Aside = tuple[str, str]  # a story's label, and a paragraph of it

_UNSEEN = frozenset(
    {DELETED, HIDDEN_TEXT, DESCRIPTIONS, PartKind.LINKS, VARIABLES}
    | {PartKind.FIELD_CODES, PartKind.FORMULAS, PartKind.DEFINED_NAMES, CHOICES, PROMPTS}
    | {"building blocks", "custom data", "linked workbook", "pivot cache"}
)


def story_place(place: Place, label: str) -> Place:
    """
    >>> story_place(Place(), DELETED).hidden, story_place(Place(), TEXT_BOX).hidden
    (True, False)
    """
    return replace(place.within(label), hidden=place.hidden or label in _UNSEEN)


def story_blocks(flows: Mapping[str, Flow], place: Place) -> Iterator[Block]:
    for label, flow in flows.items():
        yield from flow.blocks(story_place(place, label))


def add_asides(flows: Mapping[str, Flow], asides: Iterable[Aside]) -> None:
    for label, text in asides:
        if text:
            flows[label].add_paragraph(text)


def aside_blocks(asides: Iterable[Aside], place: Place) -> Iterator[Block]:
    """The asides story by story, each of them once."""
    flows: defaultdict[str, Flow] = defaultdict(Flow)
    with salvaging(asides) as intact:
        add_asides(flows, dict.fromkeys(intact))
        yield from story_blocks(flows, place)


def end_unseen_runs(flows: Mapping[str, Flow]) -> None:
    """Visible text has come between, so what is deleted or hidden next is not the same word."""
    for label in (DELETED, HIDDEN_TEXT):
        if label in flows:
            flows[label].end_paragraph()
