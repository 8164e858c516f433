import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.index.database import open_index
from dbs.index.records import short_key
from dbs.lexicons import LANGUAGES, fold, inflect
from dbs.lexicons.declension import declined
from matchers.entities import Entity
from scanner import Index, Settings, UsageError, find, scan
from scanner.keys import Key, create_key
from scanner.reading.search_keys import KeyCollector
from scanner.requests.search_terms import probes
from tests.scanner.drives import OnPlanned, changed, write

FILES = {
    "plain.txt": "Nájemce: Jan Novák, rodné číslo 850101/1233, tel. +420 601 234 567.",
    "dative.txt": "Dobrý den,\nsmlouvu jsme včera poslali panu Janu Novákovi.",
    "listed.txt": "Zaměstnanec: NOVÁK, Jan\nNástup do práce je v pondělí.",
    "middle.txt": "Smlouvu podepsal pan Jan Karel Novák, jednatel.",
    "cells.csv": "Příjmení,Oddělení,Jméno\nSvobodová,sklad,Eva\nNovotný,sklad,Tomáš\n"
    "Dvořák,účtárna,Petr\n",
    "form.txt": "Jméno: Jan\nPříjmení: Novák\n\nJméno: Eva\nPříjmení: Svobodová\n",
    "initial.txt": "Zápis z porady vyhotovil Ing. J. Novák.",
    "surname.txt": "Vážený pane Nováku,\nděkujeme za Váš dopis.",
    "address.txt": "Please write to jan.novak@mail.example about the order.",
    "others.txt": "Jednání se zúčastnili paní Jana Nováková a pan Jan Dvořák.",
    "dutch.txt": "Geachte heer Pieter van der Berg,\nuw BSN is 012345672. Telefoon: 06-12345678",
    "swedish.txt": "Vi har fått Anna Lindströms ansökan. Personnummer: 811218-9876",
    "english.txt": "We have received Mr Sean O’Neill’s letter. Dr Martin Berg will answer it.",
    "locative.txt": "Mluvili jsme o panu Petru Černém a o paní Věře Malé.",
    "lower.csv": "jmeno,prijmeni,mesto\njosef,kratochvil,brno\nhana,pokorna,zlin\n",
    "chat.txt": "ahoj, včera mi volal josef kratochvíl že přijde později",
    "broken.docx": b"PK\x03\x04 cut short",
}
OF_JAN = {"plain.txt", "dative.txt", "listed.txt", "middle.txt", "form.txt"}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finding")
    write(folder / "drive", FILES)
    settings = Settings(db=folder / "index.db", key_file=folder / "key", workers=1)
    scan(folder / "drive", settings)
    return settings


def names(files):
    return {Path(file.path).name for file in files}


@pytest.mark.parametrize(
    "asked",
    ["Jan Novák", "novak jan", "NOVÁK, Jan", "Janu Novákovi", "Ing. Jan Nova\u0301k, Ph.D."],
)
def test_a_name_is_found_however_it_is_written_or_asked_for(scanned, asked):
    found = find(asked, scanned)
    assert names(found.matches) == OF_JAN
    assert {Path(file.path).name: file.places[0].match for file in found.weaker} == {
        "initial.txt": "initial",
        "address.txt": "name in an e-mail address",
        "surname.txt": "surname",
    }


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("Jana Nováková", {"others.txt"}),
        ("Eva Novák", set()),
        ("Tomáš Novotný", {"cells.csv"}),
        ("Eva Svobodová", {"cells.csv", "form.txt"}),
        ("Petr Černý", {"locative.txt"}),
        ("Věra Malá", {"locative.txt"}),
        ("Josef Kratochvíl", {"lower.csv", "chat.txt"}),
        ("Eva Novotný", set()),
        ("Martina Berg", set()),
        ("Pieter Berg", {"dutch.txt"}),
        ("Berg, Pieter Johannes van der", {"dutch.txt"}),
        ("Anna Lindstrom", {"swedish.txt"}),
        ("Sean O'Neill", {"english.txt"}),
        ("JAN.NOVAK@mail.example", {"address.txt"}),
        ("J. Doe <jan.novak@mail.example>", {"address.txt"}),
        ("8501011233", {"plain.txt"}),
        ("601234567", {"plain.txt"}),
        ("420601234567", {"plain.txt"}),
        ("+31 (0)6 1234 5678", {"dutch.txt"}),
        ("12345672", {"dutch.txt"}),
        ("198112189876", {"swedish.txt"}),
        ("8501011234", set()),
    ],
)
def test_each_value_finds_its_own_files_and_no_others(scanned, asked, expected):
    assert names(find(asked, scanned).matches) == expected


@pytest.mark.parametrize("asked", ["Novák", "J. Novák"])
def test_a_part_of_a_name_finds_the_whole(scanned, asked):
    found = find(asked, scanned)
    assert names(found.matches + found.weaker) >= OF_JAN | {"initial.txt"}


def test_places_and_unread_files_are_given(scanned):
    found = find("Jan Novák", scanned, list_not_searched=True)
    places = {Path(file.path).name: file.places[0].location for file in found.matches}
    assert (places["form.txt"], places["dative.txt"]) == ("line 1", "line 2")
    assert {why: n for why, n in found.not_searched.items() if n} == {"unread": 1}
    assert [Path(path).name for path in found.not_searched_files] == ["broken.docx"]


def test_the_index_holds_no_name(scanned):
    with closing(sqlite3.connect(scanned.db)) as connection:
        dump = fold("\n".join(connection.iterdump()))
    assert [word for word in ("novak", "svobodov", "lindstrom", "601234") if word in dump] == []


@given(
    st.text("abcdehiklorsvyzěřšáý", min_size=4, max_size=8),
    st.sampled_from(LANGUAGES),
    st.sampled_from("mf"),
    st.sampled_from(["gen", "dat", "acc", "voc", "loc", "ins", "short_dat"]),
)
def test_every_case_of_a_word_is_among_its_forms(word, language, gender, case):
    word = "st" + word
    assert (fold(inflect(word, language, gender, case)),) in declined(fold(word))


@given(st.text(max_size=30))
def test_any_text_can_be_asked_for(text):
    assert all(probes(text))


@pytest.mark.parametrize("tagged", ["Aleně Proch", "Aleně Proch-\r\názkové"])
def test_a_name_broken_over_two_lines_gets_the_key_of_the_whole(tagged):
    key, text = Key(), "Aleně Proch-\r\názkové jsme psali."
    collector = KeyCollector(key)
    name = Entity(100, 100 + len(tagged), "PERSON", "full_name", tagged, 1)
    collector.add_names([name], text, offset=100)
    stored = {each[1] for batch in collector.take().unpacked() for each in batch}
    assert short_key(key.fingerprint("alene prochazkove")) in stored


def test_keys_that_wait_on_disk_all_come_back_and_count_towards_the_limit(monkeypatch):
    for name, value in {"BATCH": 3, "BATCHES_IN_MEMORY": 2, "MOST_KEYS": 30}.items():
        monkeypatch.setattr(f"scanner.reading.search_keys.{name}", value)
    key = Key()
    collector = KeyCollector(key)
    for number in map(str, range(40)):
        collector.add_value(Entity(0, 1, "CODE", "", number, 1), number)
    keys = collector.take()
    stored = [each[1] for batch in keys.unpacked() for each in batch]
    assert sorted(stored) == sorted(short_key(key.fingerprint(str(n))) for n in range(30))
    assert (keys.keying, collector.take().batches) == ("cut", ())


def test_keys_follow_a_move_and_go_with_an_edit(drive, settings, sql):
    write(drive, {"Eva Marie Svobodová.txt": FILES["middle.txt"]})
    scan(drive, settings)
    assert len(find("Eva Svobodová", settings).matches) == 1
    (drive / "Eva Marie Svobodová.txt").rename(drive / "moved.txt")
    assert scan(drive, settings).moved == 1
    assert names(find("Jan Novák", settings).matches) == {"moved.txt"}
    assert find("Eva Svobodová", settings).matches == []
    write(drive, {"moved.txt": "Nothing of anyone."})
    scan(drive, settings)
    assert sql("SELECT * FROM _search_keys") == []


def test_dismissals_hide_nothing(drive, settings):
    with zipfile.ZipFile(drive / "leases.zip", "w") as archive:
        archive.writestr("contract.txt", FILES["plain.txt"])
    scan(drive, settings)
    Index(settings).dismiss(value="Jan Novák")
    Index(settings).dismiss(drive)
    [file] = find("Jan Novák", settings).matches
    assert (file.level, file.places[0].location) == ("none", "contract.txt › line 1")


def test_an_interrupted_scan_is_owned_up_to(drive, settings):
    def interrupt():
        raise KeyboardInterrupt

    write(drive, {"hr/plain.txt": FILES["plain.txt"]})
    with pytest.raises(KeyboardInterrupt):
        scan(drive / "hr", settings, OnPlanned(interrupt))
    assert list(find("Jan Novák", settings).not_searched_folders) == [str(drive / "hr")]
    scan(drive, settings)
    assert find("Jan Novák", settings).not_searched_folders == {}


def test_a_missing_or_wrong_key_is_an_error(scanned, tmp_path):
    elsewhere = changed(scanned, key_file=tmp_path / "key")
    with pytest.raises(UsageError, match="cannot read the index's key"):
        find("Jan Novák", elsewhere)
    create_key(elsewhere.key_file)
    with pytest.raises(UsageError, match="another key"):
        find("Jan Novák", elsewhere)


def test_an_empty_index_gets_no_key_and_is_not_called_searched(settings, drivesift):
    with open_index(settings.db, create=True):
        pass
    assert (drivesift("find", "Jan").returncode, settings.key_file.exists()) == (2, False)
    create_key(settings.key_file)
    assert "nothing was searched" in drivesift("find", "Jan").stdout


@pytest.mark.parametrize("values", [[], [" - "], ["x" * 400], ["Nov\udce1k"], ["a"] * 2_000])
def test_what_cannot_be_searched_for_is_refused(scanned, values):
    with pytest.raises(UsageError):
        find(values, scanned)


def test_the_command_reads_standard_input_and_keeps_names_harmless(drive, settings, drivesift):
    write(drive, {"a\x1b[2J.txt": FILES["plain.txt"], "b.txt": FILES["initial.txt"]})
    scan(drive, settings)
    text = drivesift("find", stdin="\ufeffJan Novák\r\n\r\n850101/1233\r\n").stdout
    sure, weaker = text.split("Weaker matches")
    assert "a\\x1b[2J.txt" in sure
    assert "value (#2), name (#1)" in sure
    assert "b.txt" in weaker
    assert "Nov" not in text
    found = json.loads(drivesift("find", "--json", "Jan", "Novák").stdout)
    assert found["weaker"][0]["places"][0] == {"location": "line 1", "match": "initial", "value": 1}
