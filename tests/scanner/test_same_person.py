"""Counting, `find` and `redact` agree on which names are one person."""

import re
from pathlib import Path
from random import Random

import pytest

from dbs.lexicons import fold, inflect
from dbs.lexicons.language import language_by_code
from scanner import Settings, find, inspect_files, redact, scan
from tests.scanner.drives import write

# For each language: a sentence for each case, and a cast in which some names are nearly alike.
SENTENCES = {
    "cs": {
        "": "Smlouvu včera podepsal také {}, a proto jsme ji dnes poslali do práce.",
        "gen": "Dopis jsme včera dostali od {}, a proto jsme ho dnes poslali do práce.",
        "dat": "Včera jsme to osobně řekli také {}, a proto jsme dnes nešli do práce.",
        "ins": "Včera jsme o tom mluvili také s {}, a proto jsme dnes nešli do práce.",
    },
    "sv": {
        "": "Vi har redan talat med {} om saken, och det är nu klart.",
        "gen": "Vi har redan fått {} ansökan, och den är nu klar.",
    },
    "nl": {"": "Wij hebben gisteren met {} gesproken, en de aanvraag is nu klaar."},
    "en": {"": "The meeting was opened by {}, and the minutes were taken as usual."},
}
CASTS = {
    "cs": "m Petr Černý|f Petra Černá|m Jan Hájek|f Jana Hájková|m Karel Křupálek|f Eva Malá",
    "sv": "m Daniel Berg|f Daniela Berg|f Anna Lindström|m Oskar Kvarnlöf|f Maja Sandell",
    "nl": "m Pieter de Vries|f Anneke van der Berg|m Joost Dijkman|f Maria Dijkman",
    "en": "m Paul Martin|f Paula Martin|m Sean O'Neill|f Sarah Whitlock|m Tom Ashby",
}
HONORIFICS = {
    "cs": ("", ""),
    "sv": ("herr", "fru"),
    "nl": ("de heer", "mevrouw"),
    "en": ("Mr", "Ms"),
}
FILES_A_LANGUAGE = 8


def invent_file(rng, code):
    """Lines, each with its name and that name's person, who is named in full at least once."""
    language, lines = language_by_code(code), []
    cast = [each.split(" ", 2) for each in rng.sample(CASTS[code].split("|"), 3)]
    for gender, given, surname in cast:
        has_namesake = sum(other[2][:4] == surname[:4] for other in cast) > 1
        for is_full in (True, has_namesake or rng.random() < 0.5, has_namesake):
            case, sentence = rng.choice(list(SENTENCES[code].items()))
            first, last = (inflect(word, language, gender, case) for word in (given, surname))
            first = first if language.inflects_whole_names else given
            name = f"{first} {last}" if is_full else f"{given[0]}. {last}"
            written = f"{HONORIFICS[code][gender == 'f']} {name}".strip()
            lines.append((sentence.format(written), name, f"{given} {surname}"))
    rng.shuffle(lines)
    return lines


def groups(labels):
    return [labels.index(each) for each in labels]


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    return tmp_path_factory.mktemp("people") / "drive"


@pytest.fixture(scope="module")
def settings(drive, files):
    """Every word of the names is listed, so that a miss by the tagger does not matter here."""
    words = {
        fold(word) for lines in files.values() for _, name, _ in lines for word in name.split()
    }
    listed = f"Is({' '.join(sorted(filter(str.isalpha, words)))!r}) & Shaped('capitalised')"
    person = dict.fromkeys(["pivot", "grow"], f"usual | {listed}")
    adjust = {"person": person | {"valid": f"usual | Contains({listed})"}}
    places = {"db": drive.parent / "db", "key_file": drive.parent / "key"}
    return Settings(workers=1, ocr=False, adjust=adjust, **places)


@pytest.fixture(scope="module")
def files(drive):
    rng = Random(4)
    files = {
        f"{code}{number}.txt": invent_file(rng, code)
        for code in CASTS
        for number in range(FILES_A_LANGUAGE)
    }
    write(drive, {name: "\n".join(line[0] for line in lines) for name, lines in files.items()})
    return files


@pytest.fixture(scope="module")
def truth(files):
    """The person on each line, by file."""
    return {name: [person for _, _, person in lines] for name, lines in files.items()}


def test_a_scan_groups_and_counts_them(drive, settings, truth):
    for file in inspect_files([drive / name for name in truth], settings):
        expected = truth[Path(file.path).name]
        found = [each.person for each in file.entities if each.label == "PERSON"]
        assert (groups(found), file.people) == (groups(expected), len(set(expected))), file.text


def test_redact_gives_each_one_tag(drive, settings, truth):
    outcomes = redact([drive], drive.parent / "out", settings)
    assert len(outcomes) == len(truth)
    for outcome in outcomes:
        tags = re.findall(r"<PERSON-\d+>", outcome.copy.read_text("utf-8"))
        assert groups(tags) == groups(truth[Path(outcome.path).name]), outcome.path


def test_find_gives_exactly_the_files_of_each(drive, settings, truth):
    scan(drive, settings)
    for person in set().union(*truth.values()):
        found = {Path(file.path).name for file in find(person, settings).matches}
        assert found == {name for name, people in truth.items() if person in people}, person
