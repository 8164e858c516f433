"""Document properties: the title, the author and the like, and any that were added."""

from collections.abc import Iterator

from extractors.blocks import PROPERTIES, Block, Gap
from extractors.failures import guarded
from extractors.ooxml.package import Package
from extractors.text.lines import prose_blocks
from extractors.xml import attribute, parse

_CUSTOM = "property"
_LABELS = {
    **{name: name for name in ("title", "subject", "keywords", "category")},
    "creator": "author",
    "description": "comments",
    "lastModifiedBy": "last modified by",
    "Manager": "manager",
    "Company": "company",
}


def read_properties(package: Package) -> Iterator[Block | Gap]:
    return guarded(prose_blocks(_lines(package), PROPERTIES), PROPERTIES)


def _lines(package: Package) -> Iterator[str]:
    for part in package.unclaimed_parts():
        is_properties = part.startswith("docprops/") and part.endswith(".xml")
        if (is_properties or part.endswith(".psmdcp")) and package.claim(part):  # as .NET names it
            with package.open(part) as file:
                for _, name, element in parse(file, [*_LABELS, _CUSTOM]):
                    if value := " ".join(map(str, element.itertext())).strip():
                        yield f"{_LABELS.get(name) or attribute(element, 'name')}: {value}"
