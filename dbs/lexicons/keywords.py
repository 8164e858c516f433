"""Keywords: words and phrases that stand near an entity, in classes such as `birth` or `street`.

A keyword has a set of classes for text in each language, and the lexicon stores the numbers of
those sets. A core language's keyword holds in the other core languages too, unless it is an
everyday word there (the Swedish "far"). An added language's holds in that language alone.

`diagnóz*` is a stem and `*straat` the last part of a compound. Both are stored as keys that a
word's own key starts with, the latter spelt backwards.
"""

import json
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from dbs.lexicons.folding import fold, phrase_key
from dbs.lexicons.language import ALL_LANGUAGES, LANGUAGES, Language
from dbs.lexicons.lexicon import TRIES_FOLDER, Lexicon, shipped

SETS_FILE = TRIES_FOLDER / "keyword_classes.json"
EVERYDAY_FREQUENCY = 42
CACHED_WORDS = 20_000
STEM, ENDING = "\x01", "\x02"

Classes = frozenset[str]
Senses = tuple[Classes, ...]  # a word's classes in each of `ALL_LANGUAGES`
NO_CLASSES: Classes = frozenset()


def classes_of(phrase: str, added: Iterable[Language] = ()) -> Classes:
    """Give the classes of a word or a whole phrase, in the core and the `added` languages.

    Diacritics may be left out, but not added: the Swedish "får" is not the keyword "far".

    >>> "street" in classes_of("Kerkstraat"), "birth" in classes_of("Date of birth")
    (True, True)
    """
    senses = word_senses(phrase_key(phrase) if " " in phrase else phrase)
    own = (senses[ALL_LANGUAGES.index(language)] for language in added)
    return NO_CLASSES.union(*senses[: len(LANGUAGES)], *own)


@lru_cache(maxsize=CACHED_WORDS)
def word_senses(word: str) -> Senses:
    """Give the classes of a word, of its stem and of its last part together."""
    first, *others = map(listed_senses, keys_matching(word) or [""])
    if not others:
        return first
    return tuple(_shared(NO_CLASSES.union(*each)) for each in zip(first, *others, strict=True))


def listed_senses(key: str) -> Senses:
    """Give the classes of one key of the lexicon."""
    return tuple(map(_class_sets().__getitem__, shipped("keywords").value(key).tolist()))


def keys_matching(word: str) -> list[str]:
    """Give the keys of the lexicon that a word matches. Most words match none."""
    trie, lowered, folded = shipped("keywords").trie, _lowered(word), fold(word)
    parts: list[str] = trie.prefixes(STEM + folded) + trie.prefixes(ENDING + folded[::-1])
    return [lowered, *parts] if lowered in trie else parts


@cache
def keyword_classes() -> list[str]:
    return sorted(NO_CLASSES.union(*_class_sets()))


def listed_keywords(language: Language) -> dict[str, list[str]]:
    return tomllib.loads((language.folder / "keywords.toml").read_text("utf-8"))


def compile_keywords() -> tuple[list[list[str]], Lexicon]:
    """Give the sets of classes and the lexicon of their numbers, from every `keywords.toml`."""
    senses: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in ALL_LANGUAGES])
    for own, language in enumerate(ALL_LANGUAGES):
        for name, entries in listed_keywords(language).items():
            for key in chain.from_iterable(map(_keys, entries)):
                holds = shipped("frequencies").value(fold(key)) < EVERYDAY_FREQUENCY
                for column in {own, *(holds & language.core).nonzero()[0].tolist()}:
                    senses[key][column].add(name)
    rows = {key: [tuple(sorted(each)) for each in row] for key, row in senses.items()}
    sets = sorted({(), *chain.from_iterable(rows.values())})
    numbers = {each: number for number, each in enumerate(sets)}
    numbered = {key: [numbers[each] for each in row] for key, row in rows.items()}
    return list(map(list, sets)), Lexicon.build(numbered, np.min_scalar_type(len(sets)))


def _keys(entry: str) -> set[str]:
    key = phrase_key(entry.strip("*"))
    if entry.endswith("*"):
        return {STEM + key}
    if entry.startswith("*"):
        return {ENDING + key[::-1]}
    return {key} if " " in key else {key, _lowered(entry)}


def _lowered(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


@cache
def _class_sets() -> list[Classes]:
    return [_shared(frozenset(each)) for each in json.loads(SETS_FILE.read_bytes())]


@cache
def _shared(classes: Classes) -> Classes:
    """Give one object for all equal sets, to save memory and to compare them quickly."""
    return classes
