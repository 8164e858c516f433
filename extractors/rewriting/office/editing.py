"""The steps that every Office copy goes through, around those of its own format."""

from collections.abc import Callable, Iterable, Sequence

from extractors.blocks import PartKind
from extractors.rewriting.edits import Editor
from extractors.rewriting.office.asides import aside_lines
from extractors.rewriting.office.authors import AUTHOR_PLACES, Authors
from extractors.rewriting.office.links import related_links
from extractors.rewriting.office.paragraphs import paragraph_passages
from extractors.rewriting.office.parts import Copy, Part
from extractors.rewriting.passages import Passage, Slot, edit_passages, prose
from extractors.text.stories import DESCRIPTIONS, story_place
from extractors.xml import Element, attribute


def edit_copy(
    copy: Copy,
    editor: Editor,
    own: Iterable[Passage],
    handled: frozenset[str],
    label_of: Callable[[Part, Element], str],
) -> Sequence[Slot]:
    """Returns the slots of text that stands alone.

    `own` are the format's own passages, and `handled` the elements and attributes that they cover.
    `label_of` tells the text on which a hyperlink stands.
    """
    parts = list(copy.parts.values())
    authors = Authors(part.root for part in parts)
    passages = [each for part in parts for each in paragraph_passages(part.root, part.place)]
    passages += own
    asides: list[Slot] = []
    links = {part: dict(related_links(part)) for part in parts}
    labels = {
        (part, element): label_of(part, element)
        for part in parts
        for element in part.root.iter("{*}hyperlink")
    }
    for part in parts:
        lines = list(aside_lines(part.root, handled | AUTHOR_PLACES))
        asides += (line[-1] for line in lines)
        targets = [[link.slot] for link in links[part].values()]
        passages.append(prose(lines, story_place(part.place, DESCRIPTIONS)))
        passages.append(prose(targets, story_place(part.place, PartKind.LINKS)))
    edit_passages([*passages, authors.passage()], editor)
    authors.replace()
    relabelled = {
        (part, attribute(element, "id"))
        for (part, element), label in labels.items()
        if label != label_of(part, element)
    }
    for part in parts:
        for id, link in links[part].items():
            link.settle((part, id) in relabelled)
    return asides
