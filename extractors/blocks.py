"""What extraction yields: blocks of text, each with its place, and gaps where reading failed."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

BLOCK_CHARACTERS = 16_000


class Status(StrEnum):
    SCANNED = "scanned"
    PARTIAL = "partial"
    EMPTY = "empty"
    NEEDS_OCR = "needs_ocr"
    ENCRYPTED = "encrypted"
    UNSUPPORTED = "unsupported"
    TOO_LARGE = "too_large"
    FAILED = "failed"


class PartKind(StrEnum):
    """The parts of a file that are treated in a way of their own. The others are only named."""

    PROPERTIES = "properties"  # title, author and the like
    DECODED = "decoded"  # text that was encoded within other text
    MAIL_HEADERS = "headers"
    OTHER_FIELDS = "other fields"  # of an Outlook item
    HEADER = "header"
    FOOTER = "footer"
    TEMPLATE = "template"
    SHEET_NAMES = "sheet names"
    DEFINED_NAMES = "defined names"
    CHART_LABELS = "chart labels"
    LINKS = "links"
    MARKUP = "markup"
    FORMULAS = "formulas"
    FIELD_CODES = "field codes"
    SCRIPTS = "scripts"
    MACROS = "macros"


@dataclass(frozen=True, slots=True)
class Place:
    """Where text stands. `members`, `sheet` and `heading` are the user's words; others ours."""

    members: tuple[str, ...] = ()  # archive members and attachments, outermost first
    sheet: str = ""
    part: str = ""  # "page 3", "slide 2 notes", "footer", "table 1"
    spot: str = ""  # "C14" or "line 7"
    hidden: bool = False  # from someone who opens the file and looks
    discarded: bool = field(default=False, compare=False)  # a deleted row, an overwritten version
    inner: str = field(default="", compare=False, repr=False)  # the last that `within` added
    heading: str = field(default="", compare=False, repr=False)  # the one that `spot` counts from

    @property
    def innermost(self) -> str:
        """The part without those around it, which may be a `PartKind`."""
        return self.inner or self.part

    def at(self, spot: str, hidden: bool = False, heading: str = "") -> "Place":
        marks = self.hidden or hidden, self.discarded, self.inner
        return Place(self.members, self.sheet, self.part, spot, *marks, heading)

    def within(self, part: str) -> "Place":
        """
        >>> place = Place(part="slide 2").within(PartKind.LINKS)
        >>> place.part, place.innermost
        ('slide 2 links', <PartKind.LINKS: 'links'>)
        """
        return replace(self, part=f"{self.part} {part}".strip(), inner=part or self.inner)

    def under(self, outer: "Place") -> "Place":
        """Give `outer` with this place's part after its own."""
        return replace(outer.within(self.part), inner=self.innermost)


@dataclass(frozen=True, slots=True, eq=False)
class Group:
    """An object, element or list of nested data. Two groups with one name are different things."""

    name: str
    parent: "Group | None" = None


class Paragraph(NamedTuple):
    """A paragraph of a word processor's body. Both numbers count from 1."""

    heading: int  # the last before it, or 0
    heading_words: str
    number: int  # since that heading, which itself is 0

    @property
    def spot(self) -> str:
        heading = [f"heading {self.heading}"] * bool(self.heading)
        return " under ".join([f"paragraph {self.number}"] * bool(self.number) + heading)


class Field(NamedTuple):
    """A value of nested data, as a range of its block's text."""

    start: int
    end: int
    name: str
    group: Group | None
    offset: int = 0  # in the whole value, which may be too long for one block


@dataclass(frozen=True, slots=True)
class Block:
    """A bounded run of text. A file's blocks, joined with nothing between, are its text.

    In a table (`headers` is not None) a line is a row and a tab ends a cell. Nested data has
    `fields` for its values, and `names` for the keys or tags that are written before them.
    """

    text: str
    place: Place = Place()
    first_line: int | None = None  # or first row; counted from 1; None where lines mean nothing
    headers: tuple[str, ...] | None = None
    first_column: int = 0  # where a row too long for one block goes on
    # Of a sheet, counted from 0. Rows stay whole, and `locate` tells which cells are hidden.
    hidden_rows: Container[int] = field(default=(), compare=False, repr=False)
    hidden_columns: Container[int] = field(default=(), compare=False, repr=False)
    fields: Sequence[Field] = field(default=(), compare=False, repr=False)
    names: Sequence[tuple[int, int]] = field(default=(), compare=False, repr=False)  # ranges
    line_numbers: Sequence[int] = field(default=(), repr=False)  # the file's, for each of ours
    nested_in: Group | None = field(default=None, compare=False, repr=False)  # of a table
    paragraphs: Sequence[Paragraph] = field(default=(), compare=False, repr=False)  # of each line

    @property
    def group(self) -> Group | None:
        """The group that holds a table's rows: one of nested data, or else its sheet."""
        return self.nested_in or (Group(self.place.sheet) if self.place.sheet else None)


@dataclass(frozen=True, slots=True)
class Gap:
    """A file, or a part of one, that was not read. The reason quotes nothing from the file."""

    status: Status
    reason: str
    place: Place = Place()
    extra: str | None = field(default=None, compare=False)  # the one that would read it


WHOLE_FILE = Place()
PROPERTIES = Place(part=PartKind.PROPERTIES, hidden=True)
DELETED_ROWS = Place(part="deleted rows", hidden=True, discarded=True)
