"""Rebuild a language's `names.json`: `python -m dbs.lexicons.build_local CODE`.

A change to these lists changes the pseudonyms that a key gives.
"""

import argparse
import json
from collections.abc import Iterable

from dbs.lexicons import sources
from dbs.lexicons.folding import fold
from dbs.lexicons.language import Language, language_by_code
from dbs.lexicons.lexicon import shipped
from dbs.lexicons.local import NAMES_FILE

GENDERS = {"m": "male", "f": "female"}
# In tenths of Zipf. Above it a name is often a real person's, or an ordinary word.
MOST_FREQUENT_GIVEN_NAME, MOST_FREQUENT_OTHER = 43, 38
LONGEST_LIST = 1_000
LEAST_POPULATION = 5_000


def local_names(language: Language) -> dict[str, object]:
    usual = {gender: _usual_given_names(language, word) for gender, word in GENDERS.items()}
    wider = {gender: sources.local_given_names(language, word) for gender, word in GENDERS.items()}
    genders = _of_one_gender(wider) | _of_one_gender(usual)
    address = sources.mimesis_data(language, "address")
    surnames = [
        *sources.mimesis_data(language, "person")["surnames"],
        *sources.faker_list("person", language.locales[0], "last_names_male"),
    ]
    prefix, suffix = language.street_prefix, language.street_suffix
    plain = (name.split()[-1] if prefix else name for name in address["street"]["name"])
    streets = [prefix + name + suffix for name in _drawable(plain)]
    return {
        "genders": {each: sorted(n for n in genders if genders[n] == each) for each in GENDERS},
        "given_names": {
            gender: _drawable(
                (name for name in names if genders.get(fold(name)) == gender),
                MOST_FREQUENT_GIVEN_NAME,
            )
            for gender, names in usual.items()
        },
        "surnames": _drawable(
            name for name in surnames if fold(name) not in genders and not name.endswith("á")
        ),
        "streets": streets,
        "towns": _drawable(address["city"] if language.core else _towns(language)),
    }


def _towns(language: Language) -> list[str]:
    """Mimesis lists few for some languages, and has regions and English names among them."""
    at_home = (town for town in sources.towns() if town["countrycode"] == language.countries[0])
    return [town["name"] for town in at_home if town["population"] >= LEAST_POPULATION]


def _usual_given_names(language: Language, gender: str) -> list[str]:
    locales = language.locales[: 1 if language.inflects_whole_names else 2]  # no Slovak endings
    lists = (sources.faker_list("person", each, f"first_names_{gender}") for each in locales)
    return [name for names in lists for name in names]


def _of_one_gender(names: dict[str, list[str]]) -> dict[str, str]:
    men, women = (set(map(fold, names[gender])) for gender in GENDERS)
    return {name: "m" if name in men else "f" for name in men ^ women}


def _drawable(names: Iterable[str], most_frequent: int = MOST_FREQUENT_OTHER) -> list[str]:
    fit = sorted(
        name
        for name in set(names)
        if name.isalpha() and name.istitle() and len(name) > 3
        if shipped("frequencies").value(fold(name)).max() <= most_frequent
    )
    return fit[:: len(fit) // LONGEST_LIST + 1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", type=language_by_code)
    chosen = parser.parse_args().language
    listed = json.dumps(local_names(chosen), ensure_ascii=False)
    (chosen.folder / NAMES_FILE).write_text(listed + "\n", "utf-8")
