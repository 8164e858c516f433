"""Generates labelled office documents from a language's grammar."""

import random
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from stdnum import iban

from dbs.lexicons import ALL_LANGUAGES, Language, fold, sources
from matchers.documents import Document, Span
from matchers.training.notation import Capitals, Choice, Labelled, Repeated, Slot, Template, parse
from matchers.training.people import Person, invent_person

TRAINABLE_LANGUAGES = tuple(each for each in ALL_LANGUAGES if each.is_trainable)
PERSON_SLOT = re.compile(r"(?P<who>(?:person|woman|man)\d*)(?:\.(?P<part>\w+))?(?::(?P<case>\w+))?")
RANGE_SLOT = re.compile(r"(\d+)-(\d+)")
SENTENCES_SHARE = 0.3
TABLES_SHARE = 0.12
SEPARATORS = ("\t", "\t", "\t", ";", ",", ", ", ", ", " ", " | ", "   ", " - ")
NAME_CELLS = (
    "{person}", "{person}", "{person.given}\t{person.surname}", "{person.surname}\t{person.given}",
    "{person.initials}", "{org}", "{place}",
)  # fmt: skip
OTHER_CELLS = (
    "[ADDRESS:{street_line}]", "[ADDRESS:{street_line}]\t[LOCATION:{town}]", "{place}",
    "{date}", "{date}", "{job}", "{org}", "{phone}", "{email}", "{iban}", "{0-99}", "{100-99999}",
    "{1-999}.{00-99}", "{time}", "{0-999}{ Kč| kr| EUR|}", "[ADDRESS:{street_line}]", "{=AA##A#}",
)  # fmt: skip
PATTERN_CHARACTERS = {"A": string.ascii_uppercase, "#": string.digits}


@dataclass(frozen=True)
class Grammar:
    language: Language
    documents: list[tuple[Template, frozenset[str]]]  # each with what is private in it
    lists: dict[str, list[Template]]


@dataclass
class Draft:
    """A document in the making."""

    grammar: Grammar
    rng: random.Random
    text: str = ""
    spans: list[Span] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)

    def write(self, template: Template) -> None:
        for node in template:
            start = len(self.text)
            match node:
                case str():
                    self.text += node
                case Choice(options):
                    self.write(self.rng.choice(options))
                case Repeated(content):
                    self.write(content * self.rng.randint(2, 8))
                case Capitals(content):
                    self.write(content)
                    self.text = self.text[:start] + "".join(c.upper()[0] for c in self.text[start:])
                case Labelled(label, content):
                    self.write(content)
                    self.spans = [span for span in self.spans if span.start < start]
                    if label != "O":
                        self.spans.append(Span(start, len(self.text), label))
                case Slot(name):
                    self.write(self._filling(name))

    def _filling(self, name: str) -> Template:
        rng, language = self.rng, self.grammar.language
        if name in self.grammar.lists:
            return rng.choice(self.grammar.lists[name])
        if slot := PERSON_SLOT.fullmatch(name):
            written = self._person(slot["who"]).written(slot["part"] or "", slot["case"] or "", rng)
            return (Labelled("PERSON", (written,)),)
        if bounds := RANGE_SLOT.fullmatch(name):
            return (str(rng.randint(int(bounds[1]), int(bounds[2]))).zfill(len(bounds[1])),)
        if name.startswith("="):
            return tuple(rng.choice(PATTERN_CHARACTERS.get(each, each)) for each in name[1:])
        return (_invented_value(name, language, rng),)

    def _person(self, who: str) -> Person:
        if who not in self.people or not who[-1].isdigit():
            gender = {"w": "f", "m": "m"}.get(who[0]) or self.rng.choice("fm")
            self.people[who] = invent_person(self.grammar.language, gender, self.rng)
        return self.people[who]


def generate(language: Language, rng: random.Random) -> Iterator[Document]:
    """Endless documents: filled templates, and runs of unrelated sentences."""
    grammar = read_grammar(language)
    while True:
        draft = Draft(grammar, rng)
        luck = rng.random()
        if luck < TABLES_SHARE:
            draft.write(_random_table(rng))
        elif luck < TABLES_SHARE + SENTENCES_SHARE:
            for _ in range(rng.randint(1, 10)):
                draft.write((Slot("sentence"), rng.choice([" ", "\n", "\n", "\n\n"])))
                draft.people.clear()
        else:
            draft.write(rng.choice(grammar.documents)[0])
        yield Document(draft.text, tuple(draft.spans))


def _random_table(rng: random.Random) -> Template:
    """Rows without a header, in which only the values say what they are."""
    separator = rng.choice(SEPARATORS)
    cells = [rng.choice(NAME_CELLS), *rng.sample(OTHER_CELLS, rng.randint(1, 5))]
    if rng.random() < 0.5:
        rng.shuffle(cells)
    return (Repeated(parse("\t".join(cells).replace("\t", separator) + "\n")),)


def read_grammar(language: Language) -> Grammar:
    folder = language.folder / "grammar"
    documents = [
        (parse(template), private)
        for path in sorted(folder.glob("documents/*.txt"))
        for template, private in read_marked(path)
    ]
    lists = {
        path.stem: [parse(line) for line in path.read_text("utf-8").splitlines() if line]
        for path in folder.glob("lists/*.txt")
    }
    return Grammar(language, documents, lists)


def read_marked(path: Path) -> Iterator[tuple[str, frozenset[str]]]:
    """Each text of a file, and the private things that its first line names."""
    for marked in path.read_text("utf-8").split("\n%%\n"):
        heading, _, text = marked.strip("\n").partition("\n")
        if not heading.startswith("@"):
            raise ValueError(f"{path}: no @ line before {heading!r}")
        yield text, frozenset(heading[1:].split())


def _invented_value(slot: str, language: Language, rng: random.Random) -> str:
    def plain_name() -> str:
        return re.sub("[^a-z]", "", fold(invent_person(language, "m", rng).surname))

    country = language.countries[0]
    match slot:
        case "town" | "street_name":
            return rng.choice(_whereabouts(language)[slot])
        case "url":
            return f"{rng.choice(['www.', 'https://', 'https://www.'])}{plain_name()}.{country.lower()}"
        case "email":
            given = fold(invent_person(language, "f", rng).given)
            mailbox = rng.choice(
                [f"{given}.{plain_name()}", given[0] + plain_name(), given, "info"]
            )
            return f"{mailbox}@{plain_name()}.{rng.choice(['com', country.lower()])}"
        case "iban":
            groups = [f"{rng.randrange(10_000):04}" for _ in range(rng.randint(4, 5))]
            check = iban.calc_check_digits("".join([country, "00", *groups]))
            return rng.choice([" ", ""]).join([country + check, *groups])
    raise ValueError(f"the {language.code} grammar has no list {slot!r}")


@cache
def _whereabouts(language: Language) -> dict[str, list[str]]:
    address = sources.mimesis_data(language, "address")
    towns = [
        town["name"] for town in sources.towns() if town["countrycode"] == language.countries[0]
    ]
    return {"town": towns + address["city"] * 3, "street_name": address["street"]["name"]}
