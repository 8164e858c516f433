"""Turns the detector's reading of a document into words that tell whom the text is about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import count, islice, zip_longest

import numpy as np

from dbs.lexicons.keywords import CACHED_WORDS
from dbs.lexicons.language import ALL_LANGUAGES
from dbs.lexicons.references import lists_with, phrase_lengths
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

_bits = (1 << number for number in count())


class Trait(IntEnum):
    """Says one thing about a word. Each is a bit, and plain integers hold several."""

    # The lists of `references.toml`, which describes them.
    RELATIVE, COMPANION, PERSON, CARER, ROLE, THING = islice(_bits, 6)
    ARTICLE, CAPACITY, COPULA, CONJUNCTION, SUBORDINATOR = islice(_bits, 5)
    AGENT, SENDER, RECIPIENT, WROTE = islice(_bits, 4)

    SPEAKER, ADDRESSEE, THIRD_PERSON, INDEFINITE, GREETING, CLOSING, TITLE = islice(_bits, 7)
    CONTACT, LIKELY_NAME, OPENS_CELL, IN_FIELD_NAME = islice(_bits, 4)
    SENSITIVE = next(_bits)  # health and the other special categories
    PRIVATE = next(_bits)  # those, and any other matter, amount or identifier
    KEY = next(_bits)  # a staff or customer number
    USUAL_ROLE = next(_bits)  # what a file calls the person whom it is about: "the patient"
    AT_WORK = next(_bits)  # it follows "Manager:" or "represented by", or stands in such a column
    TITLED = next(_bits)  # it follows a degree
    IN_OWN_FIELD = next(_bits)  # its field says whom the record is about
    IN_KEY_FIELD = next(_bits)  # its field tells namesakes apart
    IN_AGENTS_FIELD = next(_bits)  # "Reported by"
    IN_EMAIL_FIELD = next(_bits)  # of no particular role
    IN_SECRET_FIELD, IN_COMPANIONS_FIELD = islice(_bits, 2)


_SENSITIVE = Tagged("HEALTH", 0.2) | Keyword(" ".join((*SPECIAL_CATEGORIES, "care_unit")))
_MATTER = _SENSITIVE | Tagged("MATTER", 0.3) | Keyword(" ".join(KINDS))
_ZONE = After(Is("+ -") & After(Found("TIME")))
_ABBREVIATION = Shaped("capitals") & Before(Shaped("lower") | SIGN)  # "NI" is Swedish for "you"
_TAGGED_NAME = LISTED_NAME & Tagged("PERSON") | Tagged("PERSON", 0.8)
_OPENS_LABEL = Before(~SIGN & Before(Is(":")))  # "Hosp No:"
_ROLE = ROLE_WORD | Keyword("private_role")
_INTRODUCED = After(Keyword("indefinite pronoun speaker"))  # "a tenant", "her lodger"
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
    Trait.PERSON: _ROLE | Keyword("honorific") & ~Before(Found("PERSON") | Keyword("title"), 2),
    Trait.ROLE: _ROLE & ~_INTRODUCED,
    Trait.USUAL_ROLE: Keyword("role_patient role_employee role_client role_claimant role_tenant")
    & ~_INTRODUCED,
    Trait.INDEFINITE: Keyword("indefinite"),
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
BESIDE_SUBJECT = Trait.RELATIVE | Trait.COMPANION
PEOPLE = BESIDE_SUBJECT | Trait.PERSON | Trait.CARER | Trait.ROLE
PRONOUNS = Trait.SPEAKER | Trait.ADDRESSEE | Trait.THIRD_PERSON
_OF_FIELD = {BESIDE_SUBJECT: Trait.IN_COMPANIONS_FIELD, Trait.AGENT: Trait.IN_AGENTS_FIELD}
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
            at, form = start - offset, forms[n]
            found[n] = Word(start, end, at, form, spaces[n], traits[n], block, record, numbers[n])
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
    return any(traits & BESIDE_SUBJECT for traits in listed)


def _traits(reading: Reading[Block]) -> list[int]:
    vertical = reading.vertical
    around = vertical.languages_around(np.arange(len(vertical)))
    codes = [code or reading.language for code in around]
    traits = np.fromiter(_listed(vertical.words, codes), np.int64)
    for trait, condition in _CONDITIONS.items():
        traits[vertical.where(condition)] |= trait
    if columns := vertical.columns:
        traits[columns.in_name] |= Trait.IN_FIELD_NAME
        traits[columns.opens] |= Trait.OPENS_CELL
        for column, listed in zip(
            columns.headers.columns, _listed(columns.headers.words), strict=True
        ):
            for in_name, of_field in _OF_FIELD.items():
                if listed & in_name:
                    traits[columns.numbers == column] |= of_field
    return list(traits.tolist())


def _listed(words: Words, codes: Sequence[str | None] = ()) -> Iterator[int]:
    """Yield the traits that `references.toml` gives each word, or a phrase that opens with it."""
    keys = [form.lower().replace("’", "'") for form in words.forms]
    for at, (key, code) in enumerate(zip_longest(keys, codes)):
        traits, lengths = _entry(key, code)
        for length in lengths:
            traits |= _entry(" ".join(keys[at : at + length]), code)[0]
        yield traits


@lru_cache(maxsize=CACHED_WORDS)
def _entry(key: str, code: str | None) -> tuple[int, set[int]]:
    """Give a word's traits in a language, or in any, and the lengths of the phrases it opens."""
    traits, lengths = 0, set[int]()
    for language in ALL_LANGUAGES if key[:1].isalpha() else ():
        own = sum(Trait[name.upper()] for name in lists_with(key, language))
        traits |= own if code in (None, language.code) else own & _IN_ANY_LANGUAGE
        lengths |= phrase_lengths(language).get(key, set())
    return traits, lengths
