"""Which words are names, with no sentence around them.

A list cannot say: "fewer" and "velvet" are someone's name. So the shipped tagger reads each word
alone, and the lists and the word's frequency set how sure it must be.

>>> sorted(name_like(["Nováková", "lindqvist", "Quillfeather", "Page", "velvet", "glipizide"]))
['Nováková', 'Quillfeather', 'lindqvist']
"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from dbs.lexicons import Standing, classes_of, fold, shipped
from dbs.lexicons.language import added_among
from matchers.arrays import Floats
from matchers.lexical import describe, with_languages
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.training.generator import TRAINABLE_LANGUAGES
from matchers.words import split_words

SHORTEST_NAME = 3
SHORTEST_UNKNOWN_NAME = 5  # a shorter entry that no list has is mostly a piece of a word
RARE_BELOW, EVERYDAY_FROM = 35, 45  # ten times a Zipf frequency: 3 and 30 in a million words
SURE, LIKELY, CONCEIVABLE = 0.8, 0.5, 0.15
NAME_FORM = re.compile(f"[a-z]{{{SHORTEST_NAME},}}")
IDENTIFIER = re.compile(r"\d{6}")

LEEWAY = 0.05  # when words are removed, one that is nearly name-like goes too

FRAME, FRAME_WORDS, PLACE_IN_FRAME = "- , {} , -\n\n", 5, 2  # the same in every language
FRAMES_AT_ONCE = 1_000


def name_like(words: Iterable[str], leeway: float = 0.0, judge: Path = SHIPPED_MODEL) -> set[str]:
    """`leeway` lowers how sure the tagger in the folder `judge` must be."""
    folded = {word: fold(word) for word in words}
    keys = sorted(set(filter(NAME_FORM.fullmatch, folded.values())))
    names = {
        key
        for first in range(0, len(keys), FRAMES_AT_ONCE)
        for key in _names_among(keys[first : first + FRAMES_AT_ONCE], leeway, judge)
    }
    return {word for word, key in folded.items() if key in names or _is_unknown_name(word)}


def identifying(
    entries: Collection[str],
    known: Collection[str],
    leeway: float = 0.0,
    judge: Path = SHIPPED_MODEL,
) -> set[str]:
    """The entries that are name-like, hold a long number, or are rare words of `known` names."""
    telling = set(filter(is_rare, known))
    certain = {each for each in entries if fold(each) in telling or IDENTIFIER.search(each)}
    return certain | name_like(entries, leeway, judge)


def name_words(names: Iterable[str]) -> set[str]:
    """
    >>> sorted(name_words(["J. van Dlouhá-Okafor"]))
    ['dlouha', 'okafor']
    """
    keys = split_words("\n".join(names)).keys
    words = [key for key in keys if len(key) >= SHORTEST_NAME and key.isalpha()]
    return {word for word in words if not _is_particle(word)}


def is_rare(word: str) -> bool:
    """Too seldom in public text to be in a model by chance."""
    return bool(shipped("frequencies").value(fold(word)).max() < RARE_BELOW)


def _is_unknown_name(word: str) -> bool:
    """Where a vocabulary keeps case, a capital on a word that no dictionary has is enough."""
    key = fold(word)
    is_word = len(key) >= SHORTEST_UNKNOWN_NAME and bool(NAME_FORM.fullmatch(key))
    return is_word and word.istitle() and key not in shipped("frequencies")


@cache
def _is_particle(word: str) -> bool:
    return "particle" in classes_of(word)


def _names_among(keys: Sequence[str], leeway: float, judge: Path) -> list[str]:
    entries = with_languages(keys, describe(keys), added_among(TRAINABLE_LANGUAGES))
    frequencies = entries["frequency"]
    is_listed = np.hstack([entries["listed"][:, :2], entries["listed_base"][:, :2]]).any(axis=1)
    is_unknown = (frequencies == 0) & (np.char.str_len(keys) >= SHORTEST_UNKNOWN_NAME)
    is_given_name = entries["listed"][:, 0] == Standing.COMMON
    is_plausible = is_given_name | is_listed & (frequencies < EVERYDAY_FROM)
    least = np.select([is_unknown, is_plausible], [CONCEIVABLE, LIKELY], SURE)
    # In lower case, since a capital would make a name of any word.
    is_name = _chance_of_person(keys, judge) >= least - leeway
    return [keys[number] for number in np.flatnonzero(is_name).tolist()]


def _chance_of_person(words: Sequence[str], judge: Path) -> Floats:
    tags = _tagger(judge).tag_apart(split_words("".join(map(FRAME.format, words))), FRAME_WORDS)
    return tags.labels["PERSON"][PLACE_IN_FRAME::FRAME_WORDS]


@cache
def _tagger(folder: Path) -> BiLstmTagger:
    return BiLstmTagger(folder)
