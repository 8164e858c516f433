"""The parts of an Office file that can be cleaned, loaded and saved as a new package."""

from collections import Counter
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import BinaryIO

from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part as SavedPart
from lxml import etree

from extractors.blocks import PROPERTIES, WHOLE_FILE, Gap, Place
from extractors.failures import damaged, guarded
from extractors.limits import MIB, too_many_bytes
from extractors.ooxml.package import ROOT, Package, Relation
from extractors.rewriting.gaps import left_out
from extractors.rewriting.office.kinds import BOOKKEEPING, Kind, description
from extractors.rewriting.office.pruning import prune
from extractors.source import Source
from extractors.xml import Element, parse, text_of

MAX_HELD_BYTES = 48 * MIB  # of XML, which takes 40 times as much memory while it is edited


@dataclass(eq=False, slots=True)
class Part:
    kind: str
    root: Element
    place: Place
    relations: dict[str, Relation] = field(default_factory=dict)  # those that are kept, by ID


class Copy:
    """Holds only the parts of the given kinds that a relation leads to."""

    def __init__(self, source: Source, kinds: dict[str, Kind]) -> None:
        self._package = Package(source)
        self._kinds = kinds
        self._markup_bytes = 0
        self.parts: dict[str, Part] = {}
        self.left_out: list[Gap] = []
        self._relations = self._follow(ROOT, WHOLE_FILE)
        self.main = self.parts[self._package.main_part()]

    def of_kind(self, *kinds: str) -> list[Part]:
        return [part for part in self.parts.values() if part.kind in kinds]

    def related(self, part: Part, kind: str) -> list[Part]:
        return [self.parts[each.target] for each in part.relations.values() if each.kind == kind]

    def save(self, out: BinaryIO) -> None:
        package = OpcPackage()
        numbers: Counter[str] = Counter()
        saved = {}
        for name, part in self.parts.items():
            numbers[part.kind] += 1
            kind = self._kinds[part.kind]
            data = etree.tostring(part.root, encoding="UTF-8", standalone=True)
            uri = PackURI("/" + kind.name.format(numbers[part.kind]))
            saved[name] = SavedPart(uri, kind.content_type, data)
        owners = [(saved[name].rels, part.relations) for name, part in self.parts.items()]
        for listing, relations in [(package.rels, self._relations), *owners]:
            for each in relations.values():
                target = each.target if each.is_external else saved[each.target]
                listing.add_relationship(each.type, target, each.id, each.is_external)
        package.save(archive := BytesIO())  # a ZIP file that fails halfway cannot be closed
        out.write(archive.getbuffer())

    def _follow(self, name: str, place: Place) -> dict[str, Relation]:
        kept = {}
        for relation in self._package.relations(name):
            if relation.kind == "hyperlink" and relation.is_external:
                kept[relation.id] = relation
            elif relation.kind in self._kinds and not relation.is_external:
                if relation.target in self.parts or self._load(relation, place):
                    kept[relation.id] = relation
            elif relation.kind not in BOOKKEEPING and not self._is_blank_data(relation):
                self.left_out.append(left_out(description(relation.kind), place))
        return kept

    def _is_blank_data(self, relation: Relation) -> bool:
        """Word gives most documents an empty bibliography."""
        if relation.kind != "customXml":
            return False
        (root,) = guarded(map(self._parse, [relation.target]), WHOLE_FILE)
        return not isinstance(root, Gap) and not text_of(root).strip()

    def _load(self, relation: Relation, parent: Place) -> bool:
        kind = self._kinds[relation.kind]
        if "{}" not in kind.name and self.of_kind(relation.kind):
            return False
        is_properties = relation.kind.endswith("properties")
        place = PROPERTIES if is_properties else replace(parent, part=kind.label)
        (root,) = guarded(map(self._parse, [relation.target]), place)
        if self._markup_bytes > MAX_HELD_BYTES:
            raise too_many_bytes(MAX_HELD_BYTES)
        if isinstance(root, Gap):
            if relation.kind in ("officeDocument", "worksheet", "sharedStrings"):
                raise damaged()
            self.left_out.append(root)
            return False
        part = self.parts[relation.target] = Part(relation.kind, root, place)
        part.relations = self._follow(relation.target, place)
        self.left_out += (left_out(what, place) for what in prune(root, part.relations))
        return True

    def _parse(self, name: str) -> Element:
        self._markup_bytes += self._package.size(name)
        if self._markup_bytes > MAX_HELD_BYTES:
            raise too_many_bytes(MAX_HELD_BYTES)
        with self._package.open(name) as file:
            for _, _, element in parse(file):
                root = element
        return root
