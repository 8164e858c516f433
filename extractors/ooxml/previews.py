"""The pictures that stand for embedded objects on a page."""

from collections.abc import Sequence

from extractors.ooxml.package import Package, Relation
from extractors.xml import discard, parse

_OBJECT_KINDS = ("oleObject", "package")
_OBJECTS = ("object", "oleObj", "oleObject")  # of Word, PowerPoint and Excel


def preview_ids(package: Package, part: str, relations: Sequence[Relation]) -> set[str]:
    """Not those of linked objects, of which the file holds nothing else."""
    embedded = {
        each.id for each in relations if each.kind in _OBJECT_KINDS and not each.is_external
    }
    pictures = {each.id for each in relations if each.kind == "image"}
    previews: set[str] = set()
    if embedded and pictures and part.endswith(".xml"):
        with package.open(part) as file:
            for _, name, element in parse(file, [*_OBJECTS, "p", "row"]):
                values = (value for each in element.iter() for value in each.values())
                if name in _OBJECTS and embedded & (ids := set(map(str, values))):
                    previews |= ids & pictures
                discard(element)
    return previews
