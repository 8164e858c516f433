import re
import tempfile
from pathlib import Path

import pytest

from scanner import redact
from scanner.redaction import run as running

MODES = ["tag", "mask", "pseudonym"]
KNOWN = "Employee Edwina Thistlewick has signed the contract, and will start in the spring.\n"
CZECH = "Nájemce Jiří Hájek a paní Jana Dlouhá žádají o příspěvek, protože přišli o práci.\n"
MISSED = "todo: ask thistlewick re rota\n"


def everything_in(out):
    paths = sorted(out.rglob("*"))
    texts = [path.read_text("utf-8") for path in paths if path.is_file()]
    return "\n".join([*(path.relative_to(out).as_posix() for path in paths), *texts])


@pytest.mark.parametrize("mode", MODES)
def test_a_name_known_from_one_file_goes_from_the_others_and_from_paths(run, out, mode):
    outcomes = run(
        {
            "m_known.txt": KNOWN,
            "m_czech.txt": CZECH,
            "a.txt": MISSED,
            "b.log": "cd /home/ethistlewick2; ls thistlewickedwina hrthistlewick THISTLEWICK\n",
            "c.txt": "zavolat hájkovi, klíče hajkem, spis janě dlouhé\n",
            "thistlewick/rota.txt": "Monday: closed.\n",
            "z_thistlewickfamily.txt": "Monday: closed.\n",
        },
        mode=mode,
    )
    assert {each.status for each in outcomes.values()} == {"copied"}
    assert not re.search("(?i)thistlewick|edwina|h[aá]je?k|dlouh", everything_in(out))
    assert re.fullmatch(r"todo: ask \S+ re rota\n", outcomes["a.txt"].copy.read_text())


def test_it_has_one_stand_in_in_all_files(run):
    files = {"known.txt": KNOWN, "czech.txt": CZECH, "thistlewick/a.txt": MISSED}
    outcomes = run(
        files | {"b.txt": "cd ethistlewick", "c.txt": "ask hajek about it"}, mode="pseudonym"
    )
    words = {name: each.copy.read_text("utf-8").split() for name, each in outcomes.items()}
    given, surname = (word.lower() for word in words["known.txt"][1:3])
    [in_folder] = (name for name in outcomes if name.endswith("a.txt"))
    assert words[in_folder][2] == outcomes[in_folder].copy.parent.name == surname
    assert words["b.txt"][1] == given[0] + surname
    assert words["c.txt"][1] == words["czech.txt"][2].lower()


def test_neither_the_order_nor_the_workers_matter(run, drive, out, settings):
    texts = [KNOWN, CZECH, MISSED, "re hajek", "Dear Mr Tom Thistlewick, thank you for the letter."]
    copies = []
    for workers, order in ((1, texts), (3, texts[::-1])):
        files = {f"{number}.txt": text for number, text in enumerate(order)}
        outcomes = run(files, settings.model_copy(update={"workers": workers}), mode="pseudonym")
        copies.append({files[name]: each.copy.read_bytes() for name, each in outcomes.items()})
    assert copies[0] == copies[1]


def test_an_ordinary_word_goes_only_within_its_bearers_name(run):
    ordinary = {
        "green/may.txt": "Will the green paint dry in May? It may, but the green will fade.\n",
        "trip.txt": "The train to Lund leaves on 3 April, and april is wet.\n",
        "lov.txt": "Protokollet förs av sekreteraren, och vi ska klara det.\n",
        "cesta.txt": "Dlouhá cesta byla opravdu dlouhá a po dlouhé zimě i špatná.\n",
    }
    outcomes = run(
        {
            "known.txt": "Dear Mr Will Green, your colleague Mrs May Baker sends her thanks.\n",
            "staff.csv": "name,pay\nApril Lund,10\nUlrika Fors,20\n",
            "czech.txt": CZECH.replace("Jana", "Klára"),
            "chat.txt": "ping will green, he will know; cd /home/wgreen /srv/baker.may\n",
            **ordinary,
        }
    )
    for name, text in ordinary.items():
        outcome = outcomes[str(Path(name))]
        assert outcome.copy.as_posix().endswith(name)
        assert outcome.copy.read_text("utf-8") == text
    chat = outcomes["chat.txt"].copy.read_text()
    assert not re.search("green|baker|may", chat)
    assert "he will know" in chat


def test_the_name_of_an_unreadable_file_tells_a_name_too(run):
    outcomes = run({"Edwina_Thistlewick_cv.pdf": "%PDF-1.4", "a.txt": MISSED})
    assert outcomes["a.txt"].copy.read_text() == "todo: ask <PERSON-1> re rota\n"


@pytest.fixture
def between_the_passes(monkeypatch):
    def arrange(action):
        def close(register, real=running.NameTable.close):
            real(register)
            action()

        monkeypatch.setattr(running.NameTable, "close", close)

    return arrange


def test_no_value_is_on_disk_between_the_passes(
    run, out, tmp_path, between_the_passes, monkeypatch
):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    stored = []
    between_the_passes(
        lambda: stored.extend(
            path.read_bytes().lower()
            for path in [*scratch.rglob("*"), *out.rglob("*")]
            if path.is_file()
        )
    )
    run({"known.txt": KNOWN, "a.txt": MISSED})
    assert len(stored) >= 3
    assert not any(word in data for data in stored for word in (b"edwina", b"thistlewick"))
    assert not list(scratch.glob("*drivesift-*"))


def test_a_file_that_changes_between_the_passes_is_surveyed_again(run, drive, between_the_passes):
    between_the_passes(lambda: (drive / "a.csv").write_text("date of birth\n1984-03-09\n"))
    copy = run({"a.csv": "town,date\nBrno,1984-03-09\n"})["a.csv"]
    assert copy.copy.read_text() == "date of birth\n<DATE-1>\n"


def test_a_word_that_two_people_share_goes_to_the_same_one_in_every_run(drive, tmp_path, settings):
    for given in ("Helen", "Henry", "Hannah", "Harold", "Holly", "Hugh"):
        (drive / f"{given}.txt").write_text(f"The letter was signed by {given} Quarrendon.")
    (drive / "log.txt").write_text("copied from hquarrendon to /home/quarrendon/reports")
    copies = set()
    for out in (tmp_path / f"run{number}" for number in range(3)):
        redact([drive], out, settings.model_copy(update={"ocr": False}), mode="pseudonym")
        copies.add((out / "log.txt").read_text())
    assert len(copies) == 1
    assert "quarrendon" not in copies.pop()
