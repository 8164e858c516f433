"""The groups of RTF that are not running text: properties, fields, pictures and objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO

from extractors.binary import WESTERN, Cursor, string
from extractors.blocks import PartKind, Place
from extractors.ole.drawings import bitmap_file
from extractors.ole.objects import native_object
from extractors.source import Member, Piece
from extractors.text.links import link_text
from extractors.text.stories import Aside, aside_blocks
from extractors.word.fields import FORM_FIELD_START, field_asides, form_field_asides
from extractors.word.rtf_words import ASIDES, PROPERTY_LABELS, SHAPE_TEXTS

_LINKED, _EMBEDDED = 1, 2


@dataclass(slots=True)
class Gathering:
    word: str
    texts: list[str] = field(default_factory=list)
    binary: bytes = b""
    is_bitmap: bool = False

    def content(self) -> bytes:
        return self.binary or bytes.fromhex("".join("".join(self.texts).split()))

    def is_embedded_object(self) -> bool:
        """An object's data opens with a version and then its kind, each in eight hex digits."""
        opening = self.binary[:8].hex() or "".join("".join(self.texts)[:64].split())
        return opening[8:10] == f"{_EMBEDDED:02x}"

    def picture_file(self) -> BytesIO:
        return BytesIO(bitmap_file(self.content()) if self.is_bitmap else self.content())


class Extras:
    def __init__(self) -> None:
        self.properties: list[str] = []
        self.pictures: list[Member] = []
        self.objects: list[Gathering] = []
        self.form_fields: list[Gathering] = []
        self.asides: list[Aside] = []
        self.html_tags: list[str] = []  # of a mail that Outlook converted to RTF
        self._name = ""  # of the value that comes next

    def add(self, gathering: Gathering) -> None:
        word = gathering.word
        if word == "pict":
            name = f"picture {len(self.pictures) + 1}"
            self.pictures.append(Member(name, None, gathering.picture_file, inline=True))
        elif word == "objdata":
            self.objects.append(gathering)
        elif word == "htmltag":
            self.html_tags += gathering.texts
        elif word == "datafield":
            self.form_fields.append(gathering)
        elif text := "".join(gathering.texts).strip():
            self._add_text(word, text)

    def _add_text(self, word: str, text: str) -> None:
        if word in ("propname", "sn"):
            self._name = text
        elif word in PROPERTY_LABELS or word == "staticval":
            self.properties.append(f"{PROPERTY_LABELS.get(word, self._name)}: {text}")
        elif word == "fldinst":
            self.asides += field_asides(text)
        elif story := SHAPE_TEXTS.get(self._name) if word == "sv" else ASIDES.get(word):
            self.asides.append((story, link_text(text) if story == PartKind.LINKS else text))

    def all_asides(self) -> Iterator[Aside]:
        """Word writes a form field both in words and as a DOC has it; others write only one."""
        yield from self.asides
        for data in map(Gathering.content, self.form_fields):
            if data.startswith(FORM_FIELD_START):
                yield from form_field_asides(Cursor(data))


def object_pieces(gathering: Gathering, name: str, place: Place) -> Iterator[Piece]:
    """An embedded object's file, or the path to a linked one."""
    cursor = Cursor(gathering.content(), 4)
    kind = cursor.u32()
    if kind in (_LINKED, _EMBEDDED):
        _program, path, _item = (cursor.take(cursor.u32()) for _ in range(3))
        if kind == _EMBEDDED:
            yield native_object(cursor.take(cursor.u32()), name)
        else:
            yield from aside_blocks([(PartKind.LINKS, link_text(string(path, WESTERN)))], place)
