"""Reads a person's gender from an honorific, such as "Ms" or "de heer", before the name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from dbs.lexicons import LANGUAGES, Language, fold
from dbs.lexicons.local import WRITTEN_LANGUAGES, local
from matchers.people.words import WORD, folded, is_keyword, is_particle

LAST_WORDS = re.compile(r"(?<!\w)(?:[^\W\d_]+[. \t\xa0]+)+$")
MOST_NAMESAKES = 50  # looked through for one mention


def honorific_in(before: str) -> str:
    """Return the honorific that this text ends with, titles and particles aside.

    >>> honorific_in("Geachte mevrouw mr. van "), honorific_in("Dear Sir, ")
    ('mevrouw', '')
    """
    found, last = "", LAST_WORDS.search(before)
    for word in map(folded, reversed(WORD.findall(last[0]) if last else [])):
        if any(word in _genders(language) for language in WRITTEN_LANGUAGES):
            found = word
        elif not is_keyword(word, "title") and not is_particle(word):
            break
    return found


class HonorificGenders:
    """Holds the genders that honorifics give to a file's names, each a set of folded words."""

    def __init__(self, names: Iterable[tuple[frozenset[str], str]], language: Language) -> None:
        self._by_word: dict[str, list[tuple[frozenset[str], str]]] = defaultdict(list)
        for words, honorific in names:
            tables = map(_genders, (language, *LANGUAGES))
            if gender := next((table[honorific] for table in tables if honorific in table), ""):
                for word in words:
                    self._by_word[word].append((words, gender))

    def gender(self, words: frozenset[str]) -> str | None:
        """Return the gender of this name, or else of its longer and shorter forms if they agree."""
        near = [each for word in words for each in self._by_word.get(word, [])[:MOST_NAMESAKES]]
        genders = {gender for other, gender in near if other == words} or {
            gender for other, gender in near if other < words or other > words
        }
        return genders.pop() if len(genders) == 1 else None


@cache
def _genders(language: Language) -> dict[str, str]:
    listed = local(language).honorifics
    return {
        fold(word): "" if gender == "either" else gender
        for gender, words in listed.items()
        for word in words
    }
