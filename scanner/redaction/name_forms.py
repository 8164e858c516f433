"""What one folded word of a name may be: a case of which nominative, and of which gender."""

from collections import defaultdict
from functools import cache, lru_cache

from dbs.lexicons import LANGUAGES, Language, fold, shipped
from dbs.lexicons.inflection import SHORTEST_STEM, inflection_rules
from dbs.lexicons.local import local
from dbs.lexicons.names import name_standing
from scanner.redaction.recurrence import owner_stems, stems
from scanner.redaction.tokens import CACHED_WORDS

NOMINATIVE = ""
OF_THIS_GENDER = 1.5  # in steps of a name's standing in the lexicons


@lru_cache(maxsize=CACHED_WORDS)
def readings_of(key: str, language: Language, gender: str) -> list[tuple[str, str]]:
    """Each nominative that the word may be another case of, with that case."""
    endings = _endings(language, gender)
    readings = [
        (key[:cut] + nominative, case)
        for cut in range(SHORTEST_STEM, len(key))
        for nominative, case in endings.get(key[cut:], ())
    ]
    is_possessive = local(language).possessives and owner_stems(key) and not name_standing(key)
    if is_possessive and not readings:  # the genitive says the same
        return [(base, "gen") for base in sorted(stems(key) - {key})]
    return readings


def bases_of(key: str, language: Language) -> set[str]:
    return {key, *(base for gender in "mf" for base, _ in readings_of(key, language, gender))}


def cases_of(keys: list[str], language: Language, gender: str) -> list[str]:
    found = (case for key in keys for _, case in readings_of(key, language, gender))
    return [NOMINATIVE, *dict.fromkeys(case.rpartition("_")[2] for case in found)]


@lru_cache(maxsize=CACHED_WORDS)
def fit(base: str, language: Language, gender: str) -> float:
    """How well a nominative does as a name of someone of this gender."""
    if known := gender_of(base, language):
        return name_standing(base) + (OF_THIS_GENDER if known == gender else -OF_THIS_GENDER)
    if is_womans_surname(base, language):
        return max(name_standing(base), 1) + (OF_THIS_GENDER if gender == "f" else -OF_THIS_GENDER)
    return name_standing(base) + 0.1 * (base.endswith("a") == (gender == "f"))


def is_womans_surname(base: str, language: Language) -> bool:
    """By the usual ending, or as the woman's form of a listed adjective."""
    feminine = local(language).feminine
    if not feminine:
        return False
    adjectives = (
        base.removesuffix(fold(hers)) + fold(his)
        for his, hers in feminine.items()
        if len(his) == len(hers) and his != hers and base.endswith(fold(hers))
    )
    return base.endswith(fold(feminine[""])) or any(
        shipped("surnames").value(his) >= max(1, name_standing(base)) for his in adjectives
    )


def gender_of(base: str, language: Language) -> str | None:
    """Of a given name. Other languages are not asked about what is a common surname."""
    others = (
        LANGUAGES if shipped("surnames").value(base) < shipped("given_names").value(base) else ()
    )
    return next(filter(None, (local(each).genders.get(base) for each in (language, *others))), None)


@lru_cache(maxsize=CACHED_WORDS)
def given_name_rank(base: str, language: Language) -> int:
    """From 0 for what is rather a surname to 2 for what is hardly ever one."""
    given, surname = (int(shipped(name).value(base)) for name in ("given_names", "surnames"))
    if base in local(language).genders:
        return 2 if given > surname else 1
    return int(given > surname)


@cache
def _endings(language: Language, gender: str) -> dict[str, list[tuple[str, str]]]:
    endings = defaultdict(list)
    for rule in inflection_rules(language):
        for case in rule if gender in rule["gender"] else ():
            if case not in ("gender", "ending") and rule[case] != rule["ending"]:
                endings[fold(rule[case])].append((fold(rule["ending"]), case))
    return dict(endings)
