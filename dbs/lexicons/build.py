"""Rebuild the shipped tries: `python -m dbs.lexicons.build [--keywords-only | --language CODE]`."""

import argparse
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from importlib import import_module
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from dbs.lexicons import sources
from dbs.lexicons.added import FREQUENCIES, NAMES, compile_hints
from dbs.lexicons.folding import fold, phrase_key
from dbs.lexicons.keywords import SETS_FILE, compile_keywords
from dbs.lexicons.language import ADDED_LANGUAGES, LANGUAGES, Language, Origin
from dbs.lexicons.lexicon import TRIES_FOLDER, Lexicon, Standing

COMMON_BIRTHS = 3_000
COMMON_POPULATION_AT_HOME = 5_000
COMMON_POPULATION_ABROAD = 300_000
FOREIGN_FILE = Path(__file__).with_name("foreign.toml")
FOREIGN_WORDS = 5_000  # the most frequent of each language
FOREIGN_LEAD = 1.3  # in Zipf: a foreign word is twenty times as frequent there as in any of ours
LISTED_FOREIGN_ZIPF = 5.8  # taken for the words that foreign.toml itself lists
NAME = re.compile("[a-z]{2,}")
PLACE = re.compile("[a-z' .-]{3,}")


def build_names(folder: Path) -> dict[str, Lexicon]:
    births = sources.births_by_name(folder)
    common_given = [name for name, count in births.items() if count >= COMMON_BIRTHS]
    common_surnames: list[str] = []
    for language in LANGUAGES:
        for gender in ("male", "female"):
            common_given += sources.local_given_names(language, gender)
        # "van der Meer" is listed as Meer: particles are keywords.
        common_surnames += (name.split()[-1] for name in sources.local_surnames(language))
    given = _ranked(map(fold, births), map(fold, common_given), NAME)
    unsorted = (name for name in map(fold, sources.wikidata_names(folder)) if name not in given)
    rare_surnames = chain(unsorted, map(fold, sources.census_surnames(folder)))
    surnames = _ranked(rare_surnames, map(fold, common_surnames), NAME)
    return {"given_names": Lexicon.build(given), "surnames": Lexicon.build(surnames)}


def build_places() -> Lexicon:
    home = {country for language in LANGUAGES for country in language.countries}
    rare: list[str] = []
    common = [region for language in LANGUAGES for region in sources.local_regions(language)]
    for town in sources.towns():
        least = (
            COMMON_POPULATION_AT_HOME if town["countrycode"] in home else COMMON_POPULATION_ABROAD
        )
        (common if town["population"] >= least else rare).append(town["name"])
        rare += (name for name in town["alternatenames"] if not name.isupper())  # not airports
    return Lexicon.build(_ranked(map(phrase_key, rare), map(phrase_key, common), PLACE))


def build_frequencies() -> Lexicon:
    """For each word and language, ten times its Zipf frequency: 30 is once in a million words."""
    columns = list(map(_frequencies_in, LANGUAGES))
    words = dict.fromkeys(chain.from_iterable(columns))
    return Lexicon.build({word: [column.get(word, 0) for column in columns] for word in words})


def build_own_names(language: Language) -> Lexicon:
    """The names and places that are common in an added language, with a column for each sort."""
    towns = sources.towns() if language.locales else []
    lists = [
        [name for each in ("male", "female") for name in sources.local_given_names(language, each)],
        [name.split()[-1] for name in sources.local_surnames(language)],
        [
            town["name"]
            for town in towns
            if town["countrycode"] in language.countries
            and town["population"] >= COMMON_POPULATION_AT_HOME
        ],
    ]
    columns = [_ranked([], map(fold, names), NAME) for names in lists]
    words = {"", *chain.from_iterable(columns)}  # a lexicon needs a key to have columns
    return Lexicon.build({word: [column.get(word, 0) for column in columns] for word in words})


def _frequencies_in(language: Language) -> dict[str, int]:
    frequencies: dict[str, int] = defaultdict(int)
    for word, zipf in sources.commonest_words(language, language.frequent_words).items():
        frequencies[fold(word)] = max(frequencies[fold(word)], round(10 * zipf))
    return frequencies


def build_foreign(frequencies: Lexicon) -> Lexicon:
    """The words that tell of another language, in lower case, with and without diacritics."""
    wordfreq, stated = import_module("wordfreq"), tomllib.loads(FOREIGN_FILE.read_text("utf-8"))

    def in_ours(word: str) -> float:
        if word.isascii():  # ours may have been typed without diacritics
            return float(frequencies.value(word).max()) / 10
        return float(max(wordfreq.zipf_frequency(word, each.wordfreq) for each in LANGUAGES))

    ranked = [
        (word, wordfreq.zipf_frequency(word, code))
        for code in stated["wordfreq"]
        for word in wordfreq.top_n_list(code, FOREIGN_WORDS)
    ]
    ranked += [(word, LISTED_FOREIGN_ZIPF) for word in " ".join(stated["words"].values()).split()]
    return Lexicon.build(
        {
            form: Origin.FOREIGN
            for word, zipf in ranked
            if len(word) > 1 and word.isalpha()
            for form in (word, fold(word))
            if zipf - in_ours(form) >= FOREIGN_LEAD
        }
        | dict.fromkeys(stated["filler"].split(), Origin.FILLER)
    )


def _ranked(rare: Iterable[str], common: Iterable[str], form: re.Pattern[str]) -> dict[str, int]:
    ranked = dict.fromkeys(rare, Standing.RARE) | dict.fromkeys(common, Standing.COMMON)
    return {key: standing for key, standing in ranked.items() if form.fullmatch(key)}


def _ship(folder: Path = TRIES_FOLDER, /, **lexicons: Lexicon) -> None:
    for name, lexicon in lexicons.items():
        lexicon.save(folder / name)
        print(f"{name}: {lexicon.values.reshape(len(lexicon.values), -1).any(axis=1).sum():,}")


def _ship_added(language: Language) -> None:
    own = {FREQUENCIES: Lexicon.build(_frequencies_in(language)), NAMES: build_own_names(language)}
    _ship(language.folder / "tries", **own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keywords-only", action="store_true", help="needs no source packages")
    added = {language.code: language for language in ADDED_LANGUAGES}
    parser.add_argument("--language", choices=added, help="only this one's, and the keywords")
    arguments = parser.parse_args()
    if arguments.language:
        _ship_added(added[arguments.language])
    elif not arguments.keywords_only:
        for language in ADDED_LANGUAGES:
            _ship_added(language)
        with TemporaryDirectory() as folder:
            sources.fetch(Path(folder))
            _ship(**build_names(Path(folder)))
        frequencies = build_frequencies()
        _ship(places=build_places(), frequencies=frequencies, foreign=build_foreign(frequencies))
    sets, keywords = compile_keywords()
    SETS_FILE.write_bytes(json.dumps(sets).replace("], ", "],\n").encode())
    _ship(keywords=keywords, hints=compile_hints())


if __name__ == "__main__":
    main()
