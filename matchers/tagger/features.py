"""What the network is told of a word. Training and scanning share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import Language, Lexicon, Standing, classes_of, fold_all
from dbs.lexicons.language import added_among, language_by_code
from matchers.characters import code_points, skeleton
from matchers.lexical import NAME_LEXICONS, Entries, Shape, with_languages
from matchers.tagger.folder import VECTORS, VOCABULARY, read_manifest

HEAD_CHARACTERS, TAIL_CHARACTERS = 9, 7
WORD_CHARACTERS = HEAD_CHARACTERS + TAIL_CHARACTERS
NOT_ASCII = 128
CHARACTERS = 2 * NOT_ASCII
AFFIX_LETTERS = 5  # enough for a stem under its endings, and for the last part of a compound
AFFIX_BUCKETS = 2**15
FREQUENCY_STEPS = np.array([1, 25, 30, 35, 40, 45, 50, 60], np.uint8)
STANDINGS = (Standing.RARE, Standing.COMMON)
KEYWORD_CLASSES = (
    "job", "health", "title", "honorific", "month", "legal_form", "organisation", "care_unit",
    "street", "gender", "private_role", "work_role", "name", "name_label", "greeting", "address",
    "person_code", "reference", "currency", "age", "secret", "religion", "ethnicity", "union",
    "politics", "sex_life", "conviction", "pay", "appraisal", "discipline", "dismissal", "debt",
)  # fmt: skip
LISTING_FEATURES = 2 * len(NAME_LEXICONS) * len(STANDINGS) + len(KEYWORD_CLASSES)
LEXICAL_FEATURES = LISTING_FEATURES + len(FREQUENCY_STEPS) + len(Shape)


@dataclass(frozen=True)
class ModelLexicons:
    """What one model knows of words, beside the lexicons that all models share."""

    vocabulary: Lexicon  # the row of a word's learned vector; 0 for a word that has none
    vectors: Lexicon  # general-domain word vectors, as small integers
    # Those that it was trained on. No other has a say in its inputs, so any may be added later.
    added_languages: tuple[Language, ...] = ()

    @classmethod
    def open(cls, folder: Path) -> Self:
        added = added_among(map(language_by_code, read_manifest(folder).get("languages", [])))
        return cls(Lexicon.open(folder / VOCABULARY), Lexicon.open(folder / VECTORS), added)

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder / VOCABULARY)
        self.vectors.save(folder / VECTORS)


def word_features(
    words: Sequence[str], entries: Entries, lexicons: ModelLexicons
) -> dict[str, NDArray[Any]]:
    """The encoder's inputs, by name, with a row for each word."""
    keys = fold_all(words)
    return {
        "characters": _characters(words),
        "rows": lexicons.vocabulary.look_up(keys).astype(np.int32),
        "affixes": affix_buckets(keys),
        "general": lexicons.vectors.look_up(keys),
        "lexical": lexical_features(words, entries, lexicons.added_languages),
    }


def lexical_features(
    words: Sequence[str], entries: Entries, added: Sequence[Language] = ()
) -> NDArray[np.bool_]:
    entries = with_languages(words, entries, added)
    standings = np.concatenate([entries["listed"], entries["listed_base"]], axis=1)
    keywords = np.zeros((len(words), len(KEYWORD_CLASSES)), np.bool_)
    for row in entries["is_keyword"].nonzero()[0].tolist():
        classes = classes_of(words[row], added)
        keywords[row] = [name in classes for name in KEYWORD_CLASSES]
    parts = [
        *(standings >= standing.value for standing in STANDINGS),
        keywords,
        entries["frequency"][:, None] >= FREQUENCY_STEPS,
        entries["shape"][:, None] == np.arange(len(Shape)),
    ]
    return np.concatenate(parts, axis=1)


def _characters(words: Sequence[str]) -> NDArray[np.uint8]:
    """Each character as its nearest ASCII, and whether it was ASCII. Long words lose the middle."""
    padded = "".join(
        word.ljust(WORD_CHARACTERS, "\0")
        if len(word) <= WORD_CHARACTERS
        else word[:HEAD_CHARACTERS] + word[-TAIL_CHARACTERS:]
        for word in words
    )
    plain = np.frombuffer(skeleton(padded), np.uint8)
    marked = plain + np.uint8(NOT_ASCII) * (code_points(padded) >= NOT_ASCII)
    return marked.reshape(-1, WORD_CHARACTERS)


def affix_buckets(keys: Sequence[str]) -> NDArray[np.int32]:
    """The buckets of each word's first and last letters; 0 for a word too short to have both."""
    hashes = [
        (crc32(key[:AFFIX_LETTERS]), crc32(key[-AFFIX_LETTERS:], 1))
        if len(key) >= AFFIX_LETTERS and key.isalpha()
        else (0, 0)
        for key in map(str.encode, keys)
    ]
    return (np.array(hashes, np.uint32) % AFFIX_BUCKETS).astype(np.int32)
