"""Looks up the words that tell whom a sentence is about, in each language's `references.toml`."""

import fnmatch
import re
import tomllib
from functools import cache, lru_cache

from dbs.lexicons.folding import WORD, fold
from dbs.lexicons.keywords import CACHED_WORDS, word_senses
from dbs.lexicons.language import ALL_LANGUAGES, Language

NOUNS = ("relative", "companion", "person", "carer", "role", "thing")
SHORTEST_STEM = 3  # letters


@lru_cache(maxsize=CACHED_WORDS)
def lists_with(key: str, language: Language) -> frozenset[str]:
    """Name the lists that have a lower-case word or phrase. Any form of a job is a `person`.

    Diacritics may be left out, but not added: the Swedish "får" is not the relative "far".

    >>> from dbs.lexicons.language import language_by_code
    >>> [sorted(lists_with(key, language_by_code("en"))) for key in ("drivers", "next of kin")]
    [['person'], ['relative']]
    """
    if key in _lists(language).get("not_person", ()):
        return frozenset()
    stems = {key.removesuffix(ending) for ending in _lists(language).get("ending", ())}
    forms = [key, *(stem for stem in stems if len(stem) >= SHORTEST_STEM)]
    names = {
        name
        for name, pattern in _patterns(language).items()
        if any(map(pattern.match, forms if name in NOUNS else [key]))
    }
    column = ALL_LANGUAGES.index(language)
    is_job = any("job" in word_senses(form)[column] for form in forms)
    return frozenset(names | {"person"} if is_job else names)


@cache
def phrase_lengths(language: Language) -> dict[str, set[int]]:
    """Give the lengths in words of the listed phrases, by their first word."""
    lengths: dict[str, set[int]] = {}
    for entries in _lists(language).values():
        for words in (entry.split() for entry in entries if " " in entry):
            lengths.setdefault(words[0], set()).add(len(words))
    return lengths


@cache
def _patterns(language: Language) -> dict[str, re.Pattern[str]]:
    lists = (each for each in _lists(language).items() if each[0] not in ("ending", "not_person"))
    return {name: re.compile("|".join(map(fnmatch.translate, entries))) for name, entries in lists}


@cache
def _lists(language: Language) -> dict[str, list[str]]:
    file = language.folder / "references.toml"
    lists = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    return {
        name: [spelling for entry in entries for spelling in _spellings(entry)]
        for name, entries in lists.items()
    }


def _spellings(entry: str) -> set[str]:
    spaced = "*".join(" ".join(WORD.findall(part)) for part in entry.lower().split("*"))
    return {spaced, fold(spaced)}
