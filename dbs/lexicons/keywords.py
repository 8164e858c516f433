"""Keywords: words and phrases that stand near an entity, in classes such as `birth` or `street`.

A keyword has a value for text in each language, with one bit for each of its classes. It holds in
other languages too, unless it is an everyday word there (the Swedish "far").

`diagnóz*` is a stem and `*straat` the last part of a compound. Both are stored as keys that a
word's own key starts with, the latter spelt backwards.
"""

import json
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons.folding import fold, fold_all, phrase_key
from dbs.lexicons.language import LANGUAGES
from dbs.lexicons.lexicon import TRIES_FOLDER, Lexicon, shipped

CLASSES_FILE = TRIES_FOLDER / "keyword_classes.json"
EVERYDAY_FREQUENCY = 42
STEM, ENDING = "\x01", "\x02"


@cache
def keyword_bit(name: str) -> int:
    return 1 << keyword_classes().index(name)


def keyword_flags(words: Sequence[str]) -> NDArray[np.uint64]:
    """The classes of single words, by word and language.

    Diacritics may be left out, but not added: the Swedish "får" is not the keyword "far".

    >>> bool(keyword_flags(["kerkstraat"])[0, 0] & keyword_bit("street"))
    True
    """
    keywords = shipped("keywords")
    flags, prefixes = keywords.look_up(list(map(_lowered, words))), keywords.trie.prefixes
    for row, word in enumerate(fold_all(words)):
        for key in prefixes(STEM + word) + prefixes(ENDING + word[::-1]):
            flags[row] |= keywords.value(key)
    return flags


def compile_keywords() -> tuple[list[str], Lexicon]:
    """The classes, in the order of their bits, and the lexicon, from every `keywords.toml`."""
    lists = [
        tomllib.loads((each.folder / "keywords.toml").read_text("utf-8")) for each in LANGUAGES
    ]
    classes = sorted({name for listed in lists for name in listed})
    flags: dict[str, NDArray[np.uint64]] = defaultdict(lambda: np.zeros(len(LANGUAGES), np.uint64))
    for own, listed in enumerate(lists):
        for name, entries in listed.items():
            for key in chain.from_iterable(map(_keys, entries)):
                holds = shipped("frequencies").value(fold(key)) < EVERYDAY_FREQUENCY
                holds[own] = True
                flags[key][holds] |= np.uint64(1 << classes.index(name))
    return classes, Lexicon.build(flags, np.uint64)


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
def keyword_classes() -> list[str]:
    """In the order of their bits."""
    return list(json.loads(CLASSES_FILE.read_bytes()))
