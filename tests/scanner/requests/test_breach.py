import json
from itertools import product

import pytest
from stdnum.nl import bsn

from scanner import Index, UsageError, breach_scope, find, scan
from tests.scanner.drives import forking, write

pytestmark = pytest.mark.index_in("sqlite", "postgres")

FILES = {
    "hr/lease.txt": "Nájemce: Jan Novák, rodné číslo 850101/1233.",
    "hr/letter.txt": "Dobrý den,\nsmlouvu jsme včera poslali panu Janu Novákovi.",
    "hr/staff.csv": "Jméno,Příjmení,Oddělení\nJan,Novák,sklad\nEva,Svobodová,sklad\n",
    "hr/broken.docx": b"PK\x03\x04 cut short",
    "hr2/minutes.txt": "The meeting was chaired by Dr Helen Marsh.",
}
GIVEN_NAMES = ["Anna", "Erik", "Karin", "Lars", "Maria", "Johan"]
SURNAMES = ["Lindqvist", "Bergström", "Johansson", "Nyström", "Karlsson", "Holmberg"]
CUSTOMERS = list(product(GIVEN_NAMES, SURNAMES))
EXPORT = "Förnamn,Efternamn,email\n" + "".join(
    f"{given},{surname},kund{number}@mail.example\n"
    for number, (given, surname) in enumerate(CUSTOMERS)
)


def test_a_person_in_many_files_counts_once_though_dismissed(drive, settings, monkeypatch):
    write(drive, FILES)
    scan(drive, settings)
    Index(settings).dismiss(drive / "hr")
    scope = breach_scope([drive / "hr", drive / "hr/lease.txt", drive / "gone"], settings)
    assert (scope.files, scope.people, scope.people_with_private_details) == (4, 2, 1)
    assert (scope.levels["high"], scope.not_searched["unread"]) == (1, 1)
    assert tuple(vars(scope.holdings[0]).values()) == (
        ("NATIONAL_ID", "cz_birth_number", "private", 1, 1)
    )
    assert scope.not_indexed == [str(drive / "gone")]
    assert [breach_scope(each, settings).people for each in (drive, drive / "hr/staff.csv")] == [
        3,
        2,
    ]
    monkeypatch.setattr("dbs.index.people.FILES_A_QUERY", 1)
    monkeypatch.setattr("dbs.index.people.MOST_LOOSE_KEYS", 1)
    assert breach_scope([drive / "hr", drive / "gone"], settings) == scope


def test_people_known_only_by_number_are_counted(drive, settings):
    numbers = [text for n in range(0, 9_000, 37) if bsn.is_valid(text := str(123_450_000 + n))]
    write(drive, {"numbers.csv": "BSN,aantal\n" + "".join(f"{each},1\n" for each in numbers)})
    scan(drive, settings)
    assert breach_scope(drive, settings).people == len(numbers) > 10


@forking
def test_people_past_the_room_for_findings_are_found_and_counted(drive, settings, sql, monkeypatch):
    monkeypatch.setattr("scanner.reading.facts.MOST_VALUES_OF_A_CATEGORY", 3)
    monkeypatch.setattr("scanner.reading.facts.MOST_PEOPLE_OF_A_VALUE", 2)
    monkeypatch.setattr("scanner.reading.search_keys.BATCH", 10)
    write(drive, {"export.csv": EXPORT})
    scan(drive, settings)
    assert sql("SELECT count(*) FROM findings WHERE label = 'EMAIL'")[0][0] <= 6
    found = find(["Johan Holmberg", "kund35@mail.example"], settings)
    assert [place.location for place in found.matches[0].places[:2]] == ["C37", "A37"]
    assert not any(found.not_searched.values())
    scope = breach_scope(drive, settings)
    assert (scope.people, scope.lists_all) == (len(CUSTOMERS), False)


@forking
def test_a_file_past_the_room_for_keys_is_named(drive, settings, monkeypatch):
    monkeypatch.setattr("scanner.reading.search_keys.BATCH", 10)
    monkeypatch.setattr("scanner.reading.search_keys.MOST_KEYS", 20)
    write(drive, {"export.csv": EXPORT})
    scan(drive, settings)
    found = find("Johan Holmberg", settings, list_not_searched=True)
    assert found.not_searched_files == {str(drive / "export.csv"): "too_many_values"}


def test_the_command_takes_a_long_list_of_files_that_are_gone(drive, settings, drivesift, tmp_path):
    write(drive, FILES)
    scan(drive, settings)
    (drive / "hr/lease.txt").unlink()
    paths = [drive / "hr/lease.txt", *(drive / f"other {number}" for number in range(2_000))]
    (tmp_path / "list").write_text("".join(f'"{path}"\r\n' for path in paths), "utf-16")
    scope = json.loads(drivesift("scope", "--json", "--from", tmp_path / "list").stdout)
    assert (scope["files"], scope["people"], len(scope["not_indexed"])) == (1, 1, 2_000)
    text = drivesift("scope", "--list-unread", drive / "hr").stdout
    assert "About 2 people, 1 with private details." in text
    assert "broken.docx" in text


@pytest.mark.index_in("sqlite")
def test_a_missing_index_or_an_unknown_folder_is_an_error(drive, settings):
    with pytest.raises(UsageError, match="no index"):
        breach_scope(drive, settings)
    assert not settings.db.exists()
    scan(drive, settings)
    with pytest.raises(UsageError, match="scan it first"):
        breach_scope(drive, settings)
    with pytest.raises(UsageError, match="empty path"):
        breach_scope("", settings)
