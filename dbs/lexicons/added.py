"""The lexicons of the added languages, which lie in each one's folder.

The shared lexicon `hints` lets a passage be suspected of being in one of them at the cost of one
look-up, however many there are.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain

from dbs.lexicons.folding import WORD, fold
from dbs.lexicons.keywords import listed_keywords
from dbs.lexicons.language import ADDED_LANGUAGES, LANGUAGES, Language
from dbs.lexicons.lexicon import Lexicon, shipped
from dbs.lexicons.names import name_standing

FREQUENCIES, NAMES = "frequencies", "names"
# All in tenths of Zipf. Labels are rare in running text, but tell the language of a form.
LABEL_FREQUENCY, TELLING_FREQUENCY = 50, 55
KNOWN_IN_CORE = 35
# Their rare words, such as the names of medicines, are much the same in all languages.
INTERNATIONAL_CLASSES = ("health", "job", "religion", "ethnicity", "legal_form", "title")


@cache
def own_lexicon(language: Language, name: str) -> Lexicon:
    """Give `FREQUENCIES`, or `NAMES` with a standing as a given name, a surname and a place."""
    return Lexicon.open(language.folder / "tries" / name)


def frequency_in(language: Language, key: str) -> int:
    """Give a folded word's frequency in any one language."""
    if language.core:
        return int(shipped("frequencies").value(key)[LANGUAGES.index(language)])
    return int(own_lexicon(language, FREQUENCIES).value(key))


def compile_hints() -> Lexicon:
    """For the added languages' keywords and commonest words, give a frequency in each of them."""
    hints: dict[str, list[int]] = {}
    for column, language in enumerate(ADDED_LANGUAGES):
        for word, frequency in (_commonest_words(language) | _label_words(language)).items():
            hints.setdefault(word, [0] * len(ADDED_LANGUAGES))[column] = frequency
    return Lexicon.build(hints)


def _label_words(language: Language) -> dict[str, int]:
    """A word that a core language has too is taken to be as frequent as it is there."""
    listed = listed_keywords(language)
    words = _words_of(listed[name] for name in listed.keys() - INTERNATIONAL_CLASSES)
    words |= {
        word
        for word in _words_of(listed.values())
        if frequency_in(language, fold(word)) >= KNOWN_IN_CORE
    }
    in_core = {word: _core_frequency(fold(word)) for word in words}
    return {
        word: min(frequency, LABEL_FREQUENCY)
        if frequency >= KNOWN_IN_CORE or word in _core_keywords()
        else LABEL_FREQUENCY
        for word, frequency in in_core.items()
    }


@cache
def _core_keywords() -> set[str]:
    return _words_of(each for language in LANGUAGES for each in listed_keywords(language).values())


def _words_of(lists: Iterable[list[str]]) -> set[str]:
    """Give the words of some keywords in lower case, with and without diacritics."""
    words = WORD.findall(" ".join(chain.from_iterable(lists)).lower())
    return {form for word in words if word.isalpha() for form in (word, fold(word))}


def _commonest_words(language: Language) -> dict[str, int]:
    frequencies = own_lexicon(language, FREQUENCIES)
    numbers = (frequencies.values >= TELLING_FREQUENCY).nonzero()[0].tolist()
    words = map(frequencies.trie.restore_key, numbers)
    return {
        word: LABEL_FREQUENCY
        for word in words
        if _core_frequency(word) < KNOWN_IN_CORE and not name_standing(word)
    }


def _core_frequency(word: str) -> int:
    return int(shipped("frequencies").value(word).max())
