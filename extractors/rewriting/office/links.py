"""The targets of hyperlinks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote, unquote

from extractors.rewriting.office.parts import Part
from extractors.rewriting.passages import Slot

NOWHERE = "about:blank"

# A path on a disk names users and folders in ways that no editor makes out.
_KEPT_TARGET = re.compile(r"(?P<scheme>mailto:|tel:|(?=https?://))(?P<rest>.*)", re.I | re.DOTALL)
_URL_PUNCTUATION = ":/?#@!$&()*+,;="


class Link:
    def __init__(self, target: str, write: Callable[[str], object]) -> None:
        match = _KEPT_TARGET.fullmatch(target.strip())
        self._write = write
        self._scheme = match["scheme"] if match else ""
        self._original = unquote(match["rest"]) if match else ""
        self.slot = Slot(self._original)

    def settle(self, is_label_edited: bool) -> None:
        """A link on a name leads to that person, whether or not its target shows it."""
        if self.slot.text != self._original:
            target = self._scheme + quote(self.slot.text, safe=_URL_PUNCTUATION)
            self._write(target if _KEPT_TARGET.match(target) else NOWHERE)
        elif is_label_edited or not self._original:
            self._write(NOWHERE)


def related_links(part: Part) -> Iterator[tuple[str, Link]]:
    """Each with the ID of its relation."""

    def write(id: str, target: str) -> None:
        part.relations[id] = replace(part.relations[id], target=target)

    for id, relation in part.relations.items():
        if relation.is_external:
            yield id, Link(relation.target, partial(write, id))
