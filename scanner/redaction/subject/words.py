"""Turns the detector's reading of a document into words that tell whom the text is about."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from dbs.lexicons import fold
from extractors import Block
from matchers.conditions import (
    After,
    Before,
    Found,
    InTable,
    Is,
    Keyword,
    Longer,
    Shaped,
    Tagged,
    Under,
)
from matchers.declarations.matters import KINDS, SPECIAL_CATEGORIES
from matchers.declarations.names import COMMON_GIVEN_NAME, LISTED_NAME, ROLE_WORD
from matchers.declarations.parties import BETWEEN, KEY_AFTER_ROLE
from matchers.declarations.shorthand import HAS_DIGITS, NEW_LINE, SIGN, near
from matchers.detector import Reading
from matchers.records.columns import HEADER_JOINTS
from matchers.words import Space, Words, split_words

WORD_LISTS = Path(__file__).with_name("words.toml")


class Trait(IntEnum):
    """Says one thing about a word. Each is a bit, and plain integers hold several."""

    SENSITIVE = 1 << 0  # health and the other special categories
    PRIVATE = 1 << 1  # those, and any other matter, amount or identifier
    CONTACT = 1 << 2
    KEY = 1 << 3  # a staff or customer number
    AT_WORK = 1 << 4  # it follows "Manager:" or "represented by", or stands in such a column
    TITLE = 1 << 5
    TITLED = 1 << 6  # it follows a degree
    ROLE = 1 << 7  # "tenant"
    COMPANION = 1 << 8  # "wife", "colleague"
    SPEAKER = 1 << 9
    ADDRESSEE = 1 << 10
    THIRD_PERSON = 1 << 11
    CONJUNCTION = 1 << 12
    GREETING = 1 << 13
    CLOSING = 1 << 14
    SENDER = 1 << 15
    RECIPIENT = 1 << 16
    WROTE = 1 << 17
    OPENS_CELL = 1 << 18
    IN_FIELD_NAME = 1 << 19
    IN_OWN_FIELD = 1 << 20  # its field says whom the record is about
    IN_KEY_FIELD = 1 << 21  # its field tells namesakes apart
    IN_SECRET_FIELD = 1 << 22
    IN_COMPANIONS_FIELD = 1 << 23
    AGENT = 1 << 24  # "by"
    IN_AGENTS_FIELD = 1 << 25  # "Reported by"
    IN_EMAIL_FIELD = 1 << 26  # of no particular role
    LIKELY_NAME = 1 << 27


_SENSITIVE = Tagged("HEALTH", 0.2) | Keyword(" ".join((*SPECIAL_CATEGORIES, "care_unit")))
_MATTER = _SENSITIVE | Tagged("MATTER", 0.3) | Keyword(" ".join(KINDS))
_ZONE = After(Is("+ -") & After(Found("TIME")))
_ABBREVIATION = Shaped("capitals") & Before(Shaped("lower") | SIGN)  # "NI" is Swedish for "you"
_TAGGED_NAME = LISTED_NAME & Tagged("PERSON") | Tagged("PERSON", 0.8)
_OPENS_LABEL = Before(~SIGN & Before(Is(":")))  # "Hosp No:"
_CONDITIONS = {
    Trait.SENSITIVE: _SENSITIVE & ~Found("PERSON EMAIL"),
    Trait.PRIVATE: _MATTER & ~Found("PERSON EMAIL")
    | HAS_DIGITS
    & (near(Keyword("currency"), 2) | Longer(2) & ~Found("DATE TIME EMAIL URL") & ~_ZONE)
    | Found("ADDRESS PHONE NATIONAL_ID IBAN BANK_ACCOUNT CARD AGE IP")
    | Found("DATE") & After(Keyword("birth"), 4),
    Trait.LIKELY_NAME: COMMON_GIVEN_NAME | _TAGGED_NAME & ~_OPENS_LABEL,
    Trait.CONTACT: Found("ADDRESS PHONE EMAIL"),
    Trait.KEY: KEY_AFTER_ROLE,
    Trait.AT_WORK: Under("work_role")
    | After(Keyword("work_role counsel attention"), 6, BETWEEN | NEW_LINE)
    & ~NEW_LINE
    & (~InTable() | Under("unnamed")),
    Trait.TITLE: Keyword("title honorific"),
    Trait.TITLED: After(Found("TITLE"), 2),
    Trait.ROLE: (ROLE_WORD | Keyword("private_role")) & ~After(Keyword("indefinite")),
    Trait.SPEAKER: Keyword("speaker") & ~(NEW_LINE & Before(Is("."))),  # not "Article I."
    Trait.ADDRESSEE: Keyword("addressee") & ~Keyword("closing") & ~_ABBREVIATION,
    Trait.THIRD_PERSON: Keyword("pronoun"),
    Trait.CONJUNCTION: Is(";"),
    Trait.GREETING: Keyword("greeting") & (NEW_LINE | After(SIGN)),
    Trait.CLOSING: Keyword("closing"),
    Trait.IN_OWN_FIELD: Under("name name_label person_code") & ~Under("work_role firm"),
    Trait.IN_KEY_FIELD: Under("person_code birth_date national_id email")
    | Under("us_ssn nl_bsn se_personnummer cz_birth_number gb_nino gb_nhs"),
    Trait.IN_EMAIL_FIELD: Under("email") & ~Under("party private_role work_role"),
    Trait.IN_SECRET_FIELD: Under("secret"),
}
_OF_FIELD = {Trait.COMPANION: Trait.IN_COMPANIONS_FIELD, Trait.AGENT: Trait.IN_AGENTS_FIELD}
_IN_ANY_LANGUAGE = Trait.SENDER | Trait.RECIPIENT | Trait.WROTE


@dataclass(slots=True, eq=False)
class Word:
    """Holds one word or sign of a document, with its offsets in the document's text."""

    start: int
    end: int
    at: int  # where it starts in its block
    text: str
    space: int  # the `Space` before it
    traits: int
    block: Block
    record: tuple[int, int] | None  # the window's offset, and the number that it has there
    column: int  # the same for the values of one field; 0 outside records
    is_kept: bool = False


def words_of(reading: Reading[Block]) -> dict[int, Word]:
    """Give the words of a window's own blocks, by their numbers in its vertical."""
    window, words, columns = reading.window, reading.vertical.words, reading.vertical.columns
    records = columns.records.tolist() if columns else [0] * len(words)
    numbers = columns.numbers.tolist() if columns else records
    starts, ends, spaces = words.starts.tolist(), words.ends.tolist(), words.spaces.tolist()
    forms, traits, offset, found = words.forms, _traits(reading), window.offset, {}
    for block, left, right in zip(
        window.passages, window.borders, window.borders[1:], strict=False
    ):
        inside = words.within(left, right)
        for n in range(inside.start, inside.stop):
            start, end = window.in_whole_text(max(starts[n], left), min(ends[n], right))
            record = (window.offset, records[n]) if records[n] else None
            found[n] = Word(
                start,
                end,
                start - offset,
                forms[n],
                spaces[n],
                traits[n],
                block,
                record,
                numbers[n],
            )
        offset += len(block.text)
    return found


def has(words: Iterable[Word], traits: int) -> bool:
    """Tell whether any of the words has any of the traits."""
    return any(word.traits & traits for word in words)


def keep(words: Iterable[Word]) -> None:
    for word in words:
        word.is_kept = True


def lines_of(words: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in words:
        last = lines[-1][-1].block if lines else None
        is_new_place = not last or (word.block is not last and word.block.place != last.place)
        if is_new_place or word.space >= Space.LINE:
            lines.append([])
        lines[-1].append(word)
    return lines


def names_companion(label: str) -> bool:
    """Tell whether a field is that of a relative or the like, as "emergencyContactPhone" is."""
    listed = _listed(split_words(HEADER_JOINTS.sub(" ", label)))
    return any(trait == Trait.COMPANION for _, trait, _ in listed)


def _traits(reading: Reading[Block]) -> list[int]:
    vertical = reading.vertical
    traits = np.zeros(len(vertical), np.int64)
    for trait, condition in _CONDITIONS.items():
        traits[vertical.where(condition)] |= trait
    listed = list(_listed(vertical.words))
    around = vertical.languages_around(np.array([word for word, _, _ in listed], np.intp))
    for (word, trait, codes), code in zip(listed, around, strict=True):
        if trait & _IN_ANY_LANGUAGE or (code or reading.language) in (None, *codes):
            traits[word] |= trait
    if columns := vertical.columns:
        traits[columns.in_name] |= Trait.IN_FIELD_NAME
        traits[columns.opens] |= Trait.OPENS_CELL
        for word, trait, _ in _listed(columns.headers.words):
            traits[columns.numbers == columns.headers.columns[word]] |= _OF_FIELD.get(trait, 0)
    return list(traits.tolist())


def _listed(words: Words) -> Iterator[tuple[int, Trait, set[str]]]:
    """Yield the first word of each listed phrase, its trait, and the languages that have it."""
    keys, phrases = [words.keys[number] for number in words.numbers.tolist()], _phrases()
    for word, key in enumerate(keys):
        for (phrase, trait), codes in phrases.get(key, {}).items():
            if tuple(keys[word : word + len(phrase)]) == phrase:
                yield word, trait, codes


Phrase = tuple[tuple[str, ...], Trait]


@cache
def _phrases() -> dict[str, dict[Phrase, set[str]]]:
    """Give the languages of each phrase, by its first word."""
    phrases: defaultdict[str, dict[Phrase, set[str]]] = defaultdict(dict)
    for code, lists in tomllib.loads(WORD_LISTS.read_text("utf-8")).items():
        for name, entries in lists.items():
            for keys in (tuple(split_words(fold(entry)).forms) for entry in entries.split(",")):
                phrases[keys[0]].setdefault((keys, Trait[name.upper()]), set()).add(code)
    return phrases
