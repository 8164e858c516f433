"""Relates the inflected forms of a name's words to their nominatives. All words are folded."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from dbs.lexicons import LANGUAGES, Language, base_forms, fold
from dbs.lexicons.inflection import SHORTEST_STEM, inflection_rules
from dbs.lexicons.names import is_common_name, name_standing
from matchers.people.words import CACHED_WORDS

GENDERS = "mf"
SHORTEST_SHARED_STEM = 3


class Inflection(NamedTuple):
    """Describes a word as one case of a nominative."""

    nominative: str
    gender: str
    case: str


@lru_cache(maxsize=2_000)
def inflections(word: str, language: Language) -> tuple[Inflection, ...]:
    """Return every way in which a word may be another case of some nominative.

    >>> Inflection("hajek", "m", "ins") in inflections("hajkem", LANGUAGES[0])
    True
    """
    return tuple(
        Inflection(word[:cut] + nominative, gender, case)
        for gender in GENDERS
        for cut in range(SHORTEST_STEM, len(word))
        for nominative, case in _endings(language, gender).get(word[cut:], ())
    ) or _as_possessive(word, language)


def may_be_another_name(name: Sequence[str], inflected: Sequence[str]) -> bool:
    """Tell whether what could be a case of a name is more likely the name of someone else.

    Martina Berg is hardly a case of Martin Berg, as Martina Berga would be.
    """
    changed = [new for old, new in zip(name, inflected, strict=True) if old != new]
    return len(changed) == 1 and is_common_name(changed[0])


@lru_cache(maxsize=CACHED_WORDS)
def stems(word: str) -> frozenset[str]:
    """Return stems of which any two forms of a name share one, in any core language.

    >>> bool(stems("hajkovi") & stems("hajkem")), bool(stems("janin") & stems("jana"))
    (True, True)
    """
    owners = _owners(word, LANGUAGES)
    fuller = [base for owner in owners for base in base_forms(owner + "ovi")]  # Hájkův: Hájek
    found = (word, *base_forms(word), *owners, *fuller)
    return frozenset(stem for stem in found if len(stem) >= SHORTEST_SHARED_STEM)


def _as_possessive(word: str, language: Language) -> tuple[Inflection, ...]:
    """Read a possessive adjective as the genitive, which says the same."""
    if not _owners(word, (language,)) or name_standing(word):
        return ()
    owners = sorted(stems(word) - {word})
    return tuple(Inflection(owner, gender, "gen") for gender in GENDERS for owner in owners)


def _owners(word: str, languages: tuple[Language, ...]) -> list[str]:
    """Return what is left of a word without each possessive ending that it has."""
    endings = _possessive_endings(languages)
    if not word.endswith(endings):
        return []
    return [word.removesuffix(ending) for ending in endings if word.endswith(ending)]


@cache
def _possessive_endings(languages: tuple[Language, ...]) -> tuple[str, ...]:
    return tuple(fold(ending) for language in languages for ending in language.possessives)


@cache
def _endings(language: Language, gender: str) -> dict[str, list[tuple[str, str]]]:
    """Map each inflected ending to the nominative endings and cases that it may stand for."""
    endings = defaultdict(list)
    for rule in inflection_rules(language):
        for case in rule if gender in rule["gender"] else ():
            if case not in ("gender", "ending") and rule[case] != rule["ending"]:
                endings[fold(rule[case])].append((fold(rule["ending"]), case))
    return dict(endings)
