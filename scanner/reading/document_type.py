"""Gives a file its type of document: by its format where that settles it, or else by its text."""

from dataclasses import dataclass

from extractors import COMPRESSED_FORMATS, Block, Extraction
from extractors.identity import unread
from matchers.detector import Reading
from matchers.type_detection import NO_GUESS, Opening, TypeGuess, guess_type

TYPES_OF_UNREAD_KINDS = {
    **dict.fromkeys([unread.BACKUP, unread.DATABASE], "database"),
    **dict.fromkeys([unread.VAULT, unread.KEY_STORE], "credentials"),
    unread.MAIL_STORE: "mail",
}
TYPES_OF_FORMATS = {
    **{each.name: TYPES_OF_UNREAD_KINDS.get(each.kind) for each in unread.UNREAD_FORMATS},
    **dict.fromkeys(["eml", "emlx", "mbox", "msg", "pst", "tnef"], "mail"),
    **dict.fromkeys(["access", "dbf", "sqlite"], "database"),
    **dict.fromkeys(["1pux", "der"], "credentials"),
    **dict.fromkeys(["dicom", "hl7"], "medical_record"),
    "icalendar": "calendar",
    "vcard": "people_list",
    "sie": "ledger",
    # How these begin says nothing of the rest.
    **dict.fromkeys(["zip", "tar", "7z", "rar", "onenote", "bank_file"], None),
}


@dataclass
class TypeCheck:
    """Notes what tells a file's type while its text streams past."""

    _of_text: TypeGuess | None = None
    _has_rows: bool = False

    def add(self, reading: Reading[Block]) -> None:
        vertical, blocks = reading.vertical, reading.window.passages
        if self._of_text is None:
            has_records = vertical.columns is not None
            self._of_text = guess_type(Opening(vertical.words, reading.entities, has_records))
        self._has_rows = self._has_rows or any(block.headers is not None for block in blocks)

    def guess(self, extraction: Extraction) -> TypeGuess:
        """Give the guess, once the whole file has been read."""
        format = extraction.format
        if format in COMPRESSED_FORMATS:
            inner = extraction.readers - COMPRESSED_FORMATS
            if len(inner) != 1:
                return NO_GUESS
            [format] = inner
        if format == "sql":  # a schema or a query holds no rows
            return TypeGuess("database" if self._has_rows else None)
        if format in TYPES_OF_FORMATS:
            return TypeGuess(TYPES_OF_FORMATS[format])
        return self._of_text or NO_GUESS
