"""Gathers the hashes that `find` needs besides facts: parts of names, and unlisted values."""

import re
from collections.abc import Iterable, Sequence
from typing import IO

from dbs.index.records import (
    NAME_PART,
    SOMEONE,
    SOMEONE_IN_PRIVATE,
    FilePart,
    Keying,
    SearchKeys,
    short_key,
)
from dbs.private_files import temporary_file
from matchers.entities import Entity, Whose
from matchers.people.search_forms import (
    stored_forms,
    stored_forms_of_address,
    stored_forms_of_parts,
)
from matchers.people.split_names import NamePiece, joined_pieces
from matchers.people.words import name_words
from scanner.canonical_forms import canonical
from scanner.keys import Key
from scanner.reading.file_name_detection import OF_NO_ONE_IN_PARTICULAR

MOST_KEYS = 4_000_000  # of one file, at about 10 bytes each
BATCH, BATCHES_IN_MEMORY = 10_000, 20
REST_OF_WORD = re.compile(r"-[ \r]*\n[ \t]*([^\W\d_]+)")


class KeyCollector:
    """Collects the search keys of one file, in batches of bounded size."""

    def __init__(self, key: Key) -> None:
        self._key, self._keying = key, Keying.LISTED
        self._batches: list[bytes] = []
        self._aside: IO[bytes] | None = None  # a huge file's later batches
        self._sizes_aside: list[int] = []
        self._locations: dict[tuple[str, str], str] = {}  # of this batch, by label and value

    def add_names(self, entities: Sequence[Entity], text: str = "", offset: int = 0) -> None:
        pieces = []
        for entity in entities:
            if entity.label == "PERSON" and (words := name_words(_unbroken(entity, text, offset))):
                pieces.append(NamePiece(entity, words))
                as_fact = canonical(entity.label, entity.text)
                self._add_parts(set(stored_forms(words)) - {as_fact}, entity)
            elif entity.label == "EMAIL":
                self._add_parts(stored_forms_of_address(entity.text), entity)
        for first, second in joined_pieces(pieces, text, offset):
            self._add_parts(stored_forms_of_parts(first.words, second.words), first.entity)

    def add_value(self, entity: Entity, canonical_form: str) -> None:
        if entity.label not in OF_NO_ONE_IN_PARTICULAR:
            self._add_unlisted(f"{entity.label} {entity.kind}", canonical_form, entity.location)

    def add_person(self, entity: Entity) -> None:
        """Note a person for whom the facts had no room, so that the person is still counted."""
        label = SOMEONE_IN_PRIVATE if entity.whose == Whose.PRIVATE else SOMEONE
        self._add_unlisted(label, entity.person, "")

    def take(self) -> SearchKeys:
        """Return the keys that were gathered since the last call."""
        self._pack()
        batches, self._batches = self._batches, []
        if self._aside:
            with self._aside as aside:
                aside.seek(0)
                batches += map(aside.read, self._sizes_aside)
            self._aside, self._sizes_aside = None, []
        return SearchKeys(tuple(batches), self._keying)

    def _add_unlisted(self, label: str, value: str, location: str) -> None:
        if self._keying == Keying.LISTED:
            self._keying = Keying.UNLISTED
        self._add(label, value, location)

    def _add_parts(self, forms: Iterable[str], entity: Entity) -> None:
        for each in forms:
            self._add(NAME_PART, each, entity.location)

    def _add(self, label: str, value: str, location: str) -> None:
        if (len(self._batches) + len(self._sizes_aside)) * BATCH >= MOST_KEYS:
            self._keying = Keying.CUT
            return
        self._locations.setdefault((label, value), location)
        if len(self._locations) >= BATCH:
            self._pack()

    def _pack(self) -> None:
        if self._locations:
            keys = (
                (label, self._hashed(value, location), location)
                for (label, value), location in self._locations.items()
            )
            self._keep(SearchKeys.pack(keys))
            self._locations = {}

    def _hashed(self, value: str, location: str) -> int:
        fingerprint, is_in_name = self._key.fingerprint(value), location == FilePart.FILE_NAME
        return short_key(self._key.in_name(fingerprint) if is_in_name else fingerprint)

    def _keep(self, batch: bytes) -> None:
        """Keep a batch in memory or, if there are many, in a private file until reading is over."""
        if len(self._batches) < BATCHES_IN_MEMORY:
            self._batches.append(batch)
        else:
            self._aside = self._aside or temporary_file()
            self._sizes_aside.append(self._aside.write(batch))


def _unbroken(entity: Entity, text: str, offset: int) -> str:
    """Return a name with the rest of its last word, if a hyphen carries that to the next line."""
    rest = REST_OF_WORD.match(text, entity.end - offset)
    return entity.text + rest[0] if rest and rest[1].islower() else entity.text
