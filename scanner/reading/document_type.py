"""Gives a file its type of document: by its format where that settles it, or else by its text."""

from collections.abc import Callable

from extractors import COMPRESSED_FORMATS, Block, Extraction, PartKind
from extractors.identity import unread
from matchers.detector import Reading
from matchers.type_detection import NO_GUESS, TypeGuess, guess_type
from matchers.type_evidence import Opening

TYPES_OF_UNREAD_KINDS = {
    **dict.fromkeys([unread.BACKUP, unread.DATABASE], "database"),
    **dict.fromkeys([unread.VAULT, unread.KEY_STORE], "credentials"),
    unread.MAIL_STORE: "mail",
}
TYPES_OF_FORMATS = {
    **{each.name: TYPES_OF_UNREAD_KINDS.get(each.kind) for each in unread.UNREAD_FORMATS},
    **dict.fromkeys(["emlx", "mbox", "msg", "pst", "tnef"], "mail"),
    **dict.fromkeys(["access", "dbf", "sqlite"], "database"),
    **dict.fromkeys(["1pux", "der"], "credentials"),
    "icalendar": "calendar",
    "vcard": "people_list",
    "sie": "ledger",
    # How these begin says nothing of the rest.
    **dict.fromkeys(["zip", "tar", "7z", "rar", "onenote", *COMPRESSED_FORMATS], None),
}


def _has_rows(reading: Reading[Block]) -> bool:
    return any(block.headers is not None for block in reading.window.passages)


def _has_an_address(reading: Reading[Block]) -> bool:
    blocks = reading.window.passages
    return any(
        each.place.innermost == PartKind.MAIL_HEADERS and "@" in each.text for each in blocks
    )


def _has_a_statement(reading: Reading[Block]) -> bool:
    return "statement:" in reading.window.visible_text.split()


def _is_of_someone(reading: Reading[Block]) -> bool:
    return any(entity.person for entity in reading.entities)


# A file in one of these formats has the type only if some part of it bears that out.
DOUBTFUL_FORMATS: dict[str, tuple[str, Callable[[Reading[Block]], bool]]] = {
    "sql": ("database", _has_rows),  # or it is a schema or a query
    "eml": ("mail", _has_an_address),  # or it is a saved web page
    "bank_file": ("bank_statement", _has_a_statement),  # or it is a payment order
    "hl7": ("medical_record", _is_of_someone),  # or it is a table of codes
    "dicom": ("medical_record", _is_of_someone),
}


class TypeCheck:
    """Notes what tells a file's type while its text streams past."""

    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._guess: TypeGuess | None = None

    def add(self, reading: Reading[Block]) -> None:
        format = self._format
        if format in DOUBTFUL_FORMATS:
            type_, is_borne_out = DOUBTFUL_FORMATS[format]
            if not self._guess and is_borne_out(reading):
                self._guess = TypeGuess(type_)
        elif not self._guess and format not in TYPES_OF_FORMATS:
            words, has_records = reading.vertical.words, reading.vertical.columns is not None
            self._guess = guess_type(Opening(words, reading.entities, has_records))

    def guess(self) -> TypeGuess:
        if self._format in TYPES_OF_FORMATS:
            return TypeGuess(TYPES_OF_FORMATS[self._format])
        return self._guess or NO_GUESS

    @property
    def _format(self) -> str:
        """Give the file's format or, if it is only compressed, that of its content."""
        format = self._extraction.format
        if format in COMPRESSED_FORMATS:
            inner = self._extraction.readers - COMPRESSED_FORMATS
            return min(inner) if len(inner) == 1 else format
        return format
