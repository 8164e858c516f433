"""Made-up people, and the ways in which their names are written."""

import random
from dataclasses import dataclass
from functools import cache

from dbs.lexicons import LANGUAGES, Language, inflect, shipped, sources

GENDERS = {"m": "male", "f": "female"}
USUAL_WEIGHT = 6  # the wider lists hold many archaic and foreign names
FULL_NAME_STYLES = {
    "{given} {surname}": 78,
    "{given} {middle} {surname}": 6,
    "{given} {middle[0]}. {surname}": 3,
    "{initials} {surname}": 7,
    "{surname} {given}": 3,
    "{given} {capitals}": 2,
    "{capitals} {given}": 1,
}


@dataclass(frozen=True)
class Person:
    language: Language
    gender: str
    given: str
    middle: str
    surname: str

    def written(self, part: str, case: str, rng: random.Random) -> str:
        given, middle, surname = self.given, self.middle, self.surname
        if case:
            surname = inflect(surname, self.language, self.gender, case)
        if case == "dat" and part != "given" and rng.random() < 0.7:
            case = "short_dat"  # Janu Novákovi, as well as Janovi Novákovi
        if case and (part == "given" or self.language.inflects_whole_names):
            given, middle = (
                inflect(name, self.language, self.gender, case) for name in (given, middle)
            )
        initials = rng.choice(["{0}.", "{0}.", "{0}.", "{0}.{1}.", "{0}. {1}.", "{0}"]).format(
            given[0], middle[0]
        )
        *particles, last = surname.split(" ")
        styles = {
            "": rng.choices(list(FULL_NAME_STYLES), list(FULL_NAME_STYLES.values())),
            "given": ["{given}"],
            "surname": [surname[0].upper() + surname[1:]] * 3 + [surname],
            "initials": ["{initials} {surname}"],
            "listed": [
                "{surname}, {given}",
                "{last}, {given} {particles}",
                "{last}, {initials} {particles}",
                "{capitals}, {given}",
            ],
        }
        return (
            rng.choice(styles[part])
            .format(
                given=given,
                middle=middle,
                surname=surname,
                initials=initials,
                capitals=surname.upper(),
                last=last,
                particles=" ".join(particles),
            )
            .strip()
        )


def invent_person(language: Language, gender: str, rng: random.Random) -> Person:
    origin = rng.choice(LANGUAGES) if rng.random() < 0.08 else language
    given_names, surnames = _given_names(origin, gender), _surnames(origin, gender)
    given, middle = (_vary(given_names, "given_names", rng) for _ in range(2))
    surname = _vary(surnames, "surnames", rng)
    if rng.random() < 0.06:
        surname += rng.choice("- ") + _vary(surnames, "surnames", rng)
    return Person(language, gender, given, middle, surname)


def _vary(local: list[str], lexicon: str, rng: random.Random) -> str:
    """A local name, one from anywhere, or one that no list has."""
    name, luck = rng.choice(local), rng.random()
    if luck < 0.12:
        trie = shipped(lexicon).trie
        return str(trie.restore_key(rng.randrange(len(trie)))).title()
    if luck < 0.27:
        *particles, last = name.split(" ")
        head = rng.choice(local).split(" ")[-1][: rng.randint(2, 4)]
        return " ".join([*particles, head + last[len(last) // 2 :].lower()])
    return name


@cache
def _given_names(language: Language, gender: str) -> list[str]:
    usual = sources.faker_list("person", language.locales[0], f"first_names_{GENDERS[gender]}")
    return sources.local_given_names(language, GENDERS[gender]) + usual * USUAL_WEIGHT


@cache
def _surnames(language: Language, gender: str) -> list[str]:
    usual, *neighbours = (
        sources.faker_list("person", locale, f"last_names_{GENDERS[gender]}")
        for locale in language.locales
    )
    if usual:  # the language has surnames for each gender
        return usual * USUAL_WEIGHT + [name for names in neighbours for name in names]
    usual = sources.faker_list("person", language.locales[0], "last_names")
    return sources.local_surnames(language) + usual * USUAL_WEIGHT
