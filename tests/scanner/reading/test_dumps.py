"""The same rows get the same answers in an SQL dump as in CSV."""

import csv
import random
from datetime import date, timedelta
from io import StringIO
from pathlib import Path

import pytest
from stdnum import luhn

from scanner import Settings, find, scan
from tests.extractors.sql_dumps import DIALECTS

GIVEN = ["Hedda", "Joost", "Sinéad", "Tomáš", "Karin", "Oliver", "Femke", "Anders"]
SURNAMES = ["Lindqvist", "O'Rourke", "Dvořák", "van Dijk", "Whitlock", "Öberg", "Hendriks"]
NOTES = ["Prefers the early shift", "Asked for a key;\nit's ordered", None, r"Files in D:\share"]


def personal_number(rng):
    digits = (
        f"{rng.randint(50, 99)}0{rng.randint(1, 9)}{rng.randint(10, 28)}{rng.randint(100, 999)}"
    )
    return f"{digits[:6]}-{digits[6:]}{luhn.calc_check_digit(digits)}"


FIELDS = {
    "date_of_birth": lambda rng: date(1960, 1, 1) + timedelta(rng.randrange(14_000)),
    "personnummer": personal_number,
    "salary": lambda rng: rng.randrange(28_000, 90_000),
    "home_address": lambda rng: f"Storgatan {rng.randint(1, 90)}, 211 34 Malmö",
    "email": lambda rng: f"desk{rng.randrange(999)}@nordpapper.example",
    "department": lambda rng: rng.choice(["Sales", "Research & Development"]),
    "note": lambda rng: rng.choice(NOTES),
    "updated": lambda rng: date(2024, 1, 1) + timedelta(rng.randrange(300)),
}
SEEDS = range(12)
SCHEMA = """CREATE TABLE patients (name text, date_of_birth date, diagnosis text, password text);
CREATE PROCEDURE add_patient (@name text, @born date, @password text) AS
INSERT INTO patients (name, date_of_birth, password) VALUES (@name, @born, @password);
CREATE TRIGGER audit AFTER UPDATE ON patients
INSERT INTO changes (action, name, password) VALUES ('update', OLD.name, OLD.password);
"""


def table(seed):
    rng = random.Random(seed)
    fields = rng.sample(sorted(FIELDS), rng.randint(1, 3))
    rows = [
        [
            number,
            f"{rng.choice(GIVEN)} {rng.choice(SURNAMES)}",
            *(FIELDS[each](rng) for each in fields),
        ]
        for number in range(1, rng.choice([3, 6, 25]))
    ]
    return ["id", "name", *fields], rows


def as_csv(names, rows):
    text = StringIO()
    csv.writer(text).writerows([names, *rows])
    return text.getvalue().encode()


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder, drive = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("drive")
    for seed in SEEDS:
        (drive / f"{seed}.csv").write_bytes(as_csv(*table(seed)))
        for dialect in DIALECTS:
            (drive / f"{seed}.{dialect.__name__}").write_bytes(dialect(*table(seed)))
    (drive / "schema.sql").write_text(SCHEMA)
    settings = Settings(db=folder / "index.db", key_file=folder / "key", workers=1)
    scan(drive, settings)
    return settings


@pytest.fixture
def verdicts(sql):
    rows = sql("SELECT path, status, level, people FROM documents")
    return {Path(path).name: tuple(verdict) for path, *verdict in rows}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_dump_gets_the_level_and_people_of_the_same_rows_in_csv(verdicts, seed):
    names = [f"{seed}.{dialect.__name__}" for dialect in DIALECTS]
    assert {name: verdicts[name] for name in names} == dict.fromkeys(names, verdicts[f"{seed}.csv"])


def test_the_tables_are_of_every_level_that_names_people(verdicts):
    assert {verdicts[f"{seed}.csv"][1] for seed in SEEDS} == {"low", "medium", "high"}


@pytest.mark.parametrize("seed", SEEDS)
def test_find_answers_alike_for_a_dump_and_csv(settings, seed):
    names, rows = table(seed)
    asked = [
        value
        for name, value in zip(names, rows[-1], strict=True)
        if name in ("name", "email", "personnummer")
    ]
    for value in asked:
        cells = {
            Path(file.path).name: [
                (place.location.split("!")[-1], place.match) for place in file.places
            ]
            for file in find(value, settings).matches
        }
        for dialect in DIALECTS:
            assert cells[f"{seed}.{dialect.__name__}"] == cells[f"{seed}.csv"]


def test_a_schema_with_its_procedures_is_harmless(verdicts):
    assert verdicts["schema.sql"] == ("scanned", "none", 0)
