"""Who wrote, changed or commented. A login is no name to an editor, so none is left as it was."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from extractors.blocks import PROPERTIES
from extractors.rewriting.office.slots import attribute_slot, inner_slots, text_slot
from extractors.rewriting.passages import Passage, Slot, prose
from extractors.xml import Element, local_name

_ELEMENTS = ("author", "creator", "lastModifiedBy")
AUTHOR_PLACES = frozenset({*_ELEMENTS, "@author", "person@displayName"})

_WORD = re.compile(r"\w+")
_THREAD = "tc={"  # not an author, but how a note points to its threaded comment


class Authors:
    def __init__(self, roots: Iterable[Element]) -> None:
        self._mentions: defaultdict[str, list[Slot]] = defaultdict(list)
        self._notes: list[Element] = []
        for root in roots:
            for slot in _mentions(root):
                if slot.text.strip() and not slot.text.startswith(_THREAD):
                    self._mentions[slot.text].append(slot)
            self._notes += root.iterfind("{*}commentList/{*}comment/{*}text//{*}t")
        self._shown = {name: Slot(name) for name in self._mentions}

    def passage(self) -> Passage:
        return prose([[Slot("author: "), slot] for slot in self._shown.values()], PROPERTIES)

    def replace(self) -> None:
        """With the editor's stand-in if that leaves nothing of the name, or else with a number."""
        for number, (name, shown) in enumerate(self._shown.items(), 1):
            is_gone = set(_WORD.findall(name)).isdisjoint(_WORD.findall(shown.text))
            signature = re.compile(rf"^(?P<text>{re.escape(name)}):")  # Excel opens a note so
            signed = (inner_slots(text_slot(note), signature, str) for note in self._notes)
            for slot in self._mentions[name] + [slot for slots in signed for slot in slots]:
                slot.change(shown.text if is_gone and shown.text else f"Author {number}")


def _mentions(root: Element) -> Iterator[Slot]:
    if local_name(root) == "worksheet":
        return
    for element in root.iter("*"):
        name = local_name(element)
        if name in _ELEMENTS:
            yield text_slot(element)
        for key in map(str, element.attrib):
            if key.endswith("}author") or (name, key) == ("person", "displayName"):
                yield attribute_slot(element, key)
