"""What `find` needs of a file besides its facts: parts of names, and values that had no room."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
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
from dbs.lexicons import fold
from dbs.private_files import temporary_file
from matchers.entities import Entity, Whose
from scanner.keys import Key
from scanner.reading.name_words import (
    MOST_WORDS,
    abbreviated,
    in_address,
    name_words,
    phrase,
    surnames,
)
from scanner.reading.names import OF_NO_ONE_IN_PARTICULAR
from scanner.reading.split_names import Mention, joined_parts
from scanner.reading.values import canonical

MOST_KEYS = 4_000_000  # of one file, at about 10 bytes each
BATCH, BATCHES_IN_MEMORY = 10_000, 20
LETTERS = re.compile(r"[^\W\d_]+")
REST_OF_WORD = re.compile(r"-[ \r]*\n[ \t]*([^\W\d_]+)")


class KeyCollector:
    def __init__(self, key: Key) -> None:
        self._key, self._keying = key, Keying.LISTED
        self._batches: list[bytes] = []
        self._aside: IO[bytes] | None = None  # a huge file's later batches
        self._sizes_aside: list[int] = []
        self._locations: dict[tuple[str, str], str] = {}  # of this batch, by label and value

    def add_names(self, entities: Sequence[Entity], text: str = "", offset: int = 0) -> None:
        mentions = []
        for entity in entities:
            if entity.label == "PERSON" and (words := name_words(_unbroken(entity, text, offset))):
                mentions.append(Mention(entity, words))
                as_fact = canonical(entity.label, entity.text)
                self._add_parts(set(_phrases(words)) - {as_fact}, entity)
            elif entity.label == "EMAIL":
                words = LETTERS.findall(fold(entity.text.partition("@")[0]))[:MOST_WORDS]
                self._add_parts((in_address(*pair) for pair in combinations(words, 2)), entity)
        for first, second in joined_parts(mentions, text, offset):
            pairs = product(first.words, second.words)
            self._add_parts((phrase(*pair) for pair in pairs), first.entity)

    def add_value(self, entity: Entity, canonical_form: str) -> None:
        if entity.label not in OF_NO_ONE_IN_PARTICULAR:
            self._add_unlisted(f"{entity.label} {entity.kind}", canonical_form, entity.location)

    def add_person(self, entity: Entity) -> None:
        """To be counted."""
        label = SOMEONE_IN_PRIVATE if entity.whose == Whose.PRIVATE else SOMEONE
        self._add_unlisted(label, entity.person, "")

    def take(self) -> SearchKeys:
        """Those gathered since the last time."""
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

    def _add_parts(self, phrases: Iterable[str], entity: Entity) -> None:
        for each in phrases:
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
        """Many wait in a private file, until the reading is over and its memory free."""
        if len(self._batches) < BATCHES_IN_MEMORY:
            self._batches.append(batch)
        else:
            self._aside = self._aside or temporary_file()
            self._sizes_aside.append(self._aside.write(batch))


def _unbroken(entity: Entity, text: str, offset: int) -> str:
    """With the rest of a last word that a hyphen carries over to the next line."""
    rest = REST_OF_WORD.match(text, entity.end - offset)
    return entity.text + rest[0] if rest and rest[1].islower() else entity.text


def _phrases(words: list[str]) -> Iterator[str]:
    """Any two words of a name find it, whatever stands between them."""
    if len(words) == 1:
        yield words[0]
    yield from (phrase(*pair) for pair in combinations(words, 2) if max(map(len, pair)) > 1)
    for surname in surnames(words):
        if given_name := next((word for word in words if word != surname), None):
            yield abbreviated(given_name, surname)
