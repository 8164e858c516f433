"""The parts of an Office file, and the relations between them."""

import posixpath
from dataclasses import dataclass
from typing import IO
from urllib.parse import unquote
from zipfile import ZipFile

from extractors.archives.zip_entries import as_member, open_entry
from extractors.source import Member, Source
from extractors.xml import Element, attribute, parse

ROOT = ""


@dataclass(frozen=True, slots=True)
class Relation:
    id: str
    kind: str  # the last word of its type: "header", "image", "hyperlink"
    target: str  # the name of a part, or a URL if external
    is_external: bool
    type: str


class Package:
    """Remembers which parts were claimed, so that each is read once and none is forgotten."""

    def __init__(self, source: Source) -> None:
        self._archive = ZipFile(source.file)
        self._budget = source.budget
        entries = (entry for entry in self._archive.infolist() if not entry.is_dir())
        self._entries = {_part_name(entry.filename): entry for entry in entries}
        self._claimed: set[str] = set()

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def claim(self, part: str) -> bool:
        """Whether this is the first claim of the part."""
        is_first = part not in self._claimed
        self._claimed.add(part)
        return is_first

    def unclaimed_parts(self) -> list[str]:
        return [part for part in self._entries if part not in self._claimed]

    def open(self, part: str) -> IO[bytes]:
        entry = self._entries[part]
        self._budget.spend_bytes(entry.file_size)
        return open_entry(self._archive, entry)

    def size(self, part: str) -> int:
        return self._entries[part].file_size

    def member(self, part: str, *, inline: bool) -> Member:
        return as_member(self._archive, self._entries[part], inline=inline)

    def main_part(self) -> str:
        [main] = self.related_parts(ROOT, "officeDocument")
        return main

    def related_parts(self, part: str, kind: str) -> list[str]:
        return [relation.target for relation in self.relations(part) if relation.kind == kind]

    def relations(self, part: str) -> list[Relation]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._entries:
            return []
        with self.open(listing) as file:
            return [_relation(element, folder) for _, _, element in parse(file, ["Relationship"])]

    def listed_parts(self, part: str, tag: str) -> list[str]:
        """The part of each slide, in the order in which `part` lists them."""
        targets = {relation.id: relation.target for relation in self.relations(part)}
        with self.open(part) as file:
            return [
                targets.get(str(value), "")
                for _, _, element in parse(file, [tag])
                for key, value in element.items()
                if str(key).endswith("}id")
            ]


def _relation(element: Element, folder: str) -> Relation:
    target = attribute(element, "Target")
    is_external = attribute(element, "TargetMode") == "External" or target.startswith("#")
    if not is_external:
        target = _part_name(posixpath.join(folder, target.replace("\\", "/")))
    type = attribute(element, "Type")
    return Relation(attribute(element, "Id"), type.rpartition("/")[2], target, is_external, type)


def _part_name(path: str) -> str:
    """Writers disagree on case, slashes and escapes, and Office forgives them all."""
    return posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/").lower()
