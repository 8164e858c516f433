"""A name takes the endings of the language around it, and no other."""

from pathlib import Path

import pytest

from scanner import find, inspect_file, scan
from tests.scanner.drives import write

ENGLISH = "The meeting was opened by {}, and the minutes were taken by {} as usual.\n"
CZECH = "Smlouvu včera podepsal pan {}, a proto jsme ji dnes poslali {} do práce.\n"
SWEDISH = "Vi har talat med {} om saken, och {} ansökan är nu klar.\n"
DUTCH = "Wij hebben met {} gesproken, en {} aanvraag is nu klaar.\n"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (ENGLISH.format("Daniel Smith", "Daniela Smith"), 2),
        (ENGLISH.format("Paula Martin", "Paul Martin"), 2),
        (ENGLISH.format("Ivan Petrov", "Ivana Petrova"), 2),
        (ENGLISH.format("John Steven", "John Stevens"), 2),
        (ENGLISH.format("Daniel Smith", "Daniela"), 2),
        (ENGLISH.format("Daniel Smith", "Mr Smith"), 1),
        ("Daniel Smith\nDaniela Smith\nPaul Martin\nPaula Martin\n", 4),
        (SWEDISH.format("Anna Lindström", "Anna Lindströms"), 1),
        (SWEDISH.format("Andrea Lindström", "Andreas Lindströms"), 2),
        (SWEDISH.format("Daniel Berg", "Daniela Bergs"), 2),
        (DUTCH.format("Pieter Dijkman", "Pieter Dijkmans"), 1),
        (CZECH.format("Jan Novák", "Janu Novákovi"), 1),
        (CZECH.format("Jan Novák", "Janě Novákové"), 2),
        ("Jednání se zúčastnili Jan Novák a Jana Nováková.", 2),
        ("Jednání se zúčastnili Petr Krejčí a Petra Krejčí.", 2),
        (
            ENGLISH.format("Jan Novák", "a clerk") * 3
            + "Nothing else was said of it. " * 6
            + "Dobrý den, včera jsme se na tom dohodli a smlouvu jsme už také poslali. " * 3
            + "Dostal ji od nás i s dopisem pro Jana Nováka, který ji má zítra podepsat.",
            1,
        ),
    ],
)
def test_people_are_told_apart(drive, text, people):
    write(drive, {"a.txt": text})
    assert inspect_file(drive / "a.txt").people == people


def test_find_takes_no_other_name_for_a_case_and_misses_no_case(drive, settings):
    files = {
        "english.txt": ENGLISH.format("Paula Martin", "Ivana Petrova"),
        "czech.txt": CZECH.format("Karel Malý", "Ivanu Petrovovi"),
        "mixed.txt": ENGLISH.format("the chair", "a clerk") * 9
        + CZECH.format("X", "Janu Novákovi"),
    }
    write(drive, files)
    scan(drive, settings)
    found = {name: find(name, settings) for name in ("Paul Martin", "Ivan Petrov", "Jan Novák")}
    sure = {name: [Path(file.path).name for file in it.matches] for name, it in found.items()}
    assert sure == {"Paul Martin": [], "Ivan Petrov": ["czech.txt"], "Jan Novák": ["mixed.txt"]}
    assert found["Paul Martin"].weaker == []
