"""The groups of RTF that are not running text: properties, fields, pictures and objects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from io import BytesIO

from extractors.binary import Cursor
from extractors.ole.drawings import bitmap_file
from extractors.ole.objects import native_object
from extractors.source import Member
from extractors.text.flow import Flow
from extractors.text.stories import LINKS
from extractors.word.fields import contacts_in_field
from extractors.word.rtf_words import PROPERTY_LABELS, SHAPE_TEXTS

_EMBEDDED = 2  # as against linked


@dataclass(slots=True)
class Gathering:
    word: str
    texts: list[str] = field(default_factory=list)
    binary: bytes = b""
    is_bitmap: bool = False

    def content(self) -> bytes:
        return self.binary or bytes.fromhex("".join("".join(self.texts).split()))

    def picture_file(self) -> BytesIO:
        return BytesIO(bitmap_file(self.content()) if self.is_bitmap else self.content())


class Extras:
    def __init__(self) -> None:
        self.properties: list[str] = []
        self.pictures: list[Member] = []
        self.objects: list[Gathering] = []
        self._name = ""  # of the value that comes next

    def add(self, gathering: Gathering, flows: Mapping[str, Flow]) -> None:
        word = gathering.word
        if word == "pict":
            name = f"picture {len(self.pictures) + 1}"
            self.pictures.append(Member(name, None, gathering.picture_file, inline=True))
        elif word == "objdata":
            self.objects.append(gathering)
        elif text := "".join(gathering.texts).strip():
            self._add_text(word, text, flows)

    def _add_text(self, word: str, text: str, flows: Mapping[str, Flow]) -> None:
        if word in ("propname", "sn"):
            self._name = text
        elif word in PROPERTY_LABELS or word == "staticval":
            self.properties.append(f"{PROPERTY_LABELS.get(word, self._name)}: {text}")
        elif word == "sv" and self._name in SHAPE_TEXTS:
            flows[SHAPE_TEXTS[self._name]].add_paragraph(text)
        elif word == "fldinst":
            flows[LINKS].add_paragraph(contacts_in_field(text))


def object_members(gathering: Gathering, name: str) -> Iterator[Member]:
    cursor = Cursor(gathering.content(), 4)
    if cursor.u32() == _EMBEDDED:
        for _ in ("program", "topic", "item"):
            cursor.take(cursor.u32())
        yield native_object(cursor.take(cursor.u32()), name)
