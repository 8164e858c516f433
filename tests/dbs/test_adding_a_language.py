"""Follows "Adding a language" in docs/training.md, in a copy of the package, for a toy language."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import dbs
from matchers.tagger.folder import MANIFEST, SHIPPED_MODEL, WEIGHTS
from scanner import inspect_file
from tests.scanner.drives import write

PROJECT = Path(dbs.__file__).parents[1]
WORDS = "zumba{0}ek vrilo{0}ta quensu{0}"
SENTENCE = " ".join(WORDS.format(letter) for letter in "bdgk") + "."
FOR_RECORDS = {
    "language.toml": "countries = []\nlocales = []\n",
    "frequencies.tsv": "".join(f"{word}\t6.0\n" for word in SENTENCE[:-1].split()),
    "keywords.toml": 'name = ["nomulek"]\nbirth = ["nascodag"]\ntoy_class = ["vrilobta"]\n',
}
FOR_STAND_INS = {
    "inflection.tsv": "gender\tending\tdat\nmf\t-\t-uxu\n",
    "writing.toml": "months = []\nwords_that_are_names = []\npersonal_papers = []\n"
    '[honorifics]\nf = ["damzu"]\n',
    "names.json": json.dumps(
        {
            "genders": {"m": [], "f": ["sarah"]},
            "given_names": {gender: [f"Zorbi{each}a" for each in "bdgklmnr"] for gender in "mf"},
            "surnames": ["Quenwick"],
            "streets": ["Vrilo"],
            "towns": ["Zumbaton"],
        }
    ),
}
ENGLISH = "Mrs Sarah Wilson, born 4 March 1981, has asked us about the invoice for the order."
FILES = {
    "staff.csv": "Nomulek;Nascodag\nSarah Wilson;04.03.1981\nPeter Moore;17.11.1975\n",
    "prose.txt": f"{SENTENCE} " * 3,
    "letter.txt": f"{SENTENCE}\nSarah Wilson, {SENTENCE}",
    "english.txt": ENGLISH,
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("toy")
    shutil.copytree(PROJECT / "dbs", home / "dbs", ignore=shutil.ignore_patterns("pages"))
    write(home / "dbs/lexicons/languages/zz", FOR_RECORDS)
    write(home / "drive", FILES)
    run(home, "dbs.lexicons.build", "--language", "zz")
    return home


def run(home, *arguments, status=0):
    paths = {"PYTHONPATH": os.pathsep.join(map(str, (home, PROJECT)))}
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, cwd=home, env=os.environ | paths, capture_output=True)
    assert done.returncode == status, done.stdout + done.stderr


def scanned(home, name, *options):
    state = ("--db", f"{name}.db", "--key-file", "key", "--workers", "1", "--no-ocr")
    run(home, "scanner", "scan", "drive", *state, *options)
    with closing(sqlite3.connect(home / f"{name}.db")) as index:
        rows = index.execute("SELECT path, status, level, language FROM documents")
        return {Path(path).name: tuple(facts) for path, *facts in rows}


def redacted(home, name, *options, status=0):
    state = ("--key-file", "key", "--workers", "1", "--mode", "pseudonym")
    run(home, "scanner", "redact", "drive", "--out", name, *state, *options, status=status)
    return {path.name: path.read_text("utf-8") for path in (home / name).rglob("*.txt")}


def test_a_folder_of_labels_flags_records_and_leaves_prose_unread(home):
    found = scanned(home, "records")
    assert found["staff.csv"] == ("partial", "medium", "zz")
    assert found["prose.txt"] == ("partial", None, "zz")
    assert found["english.txt"][1:] == (inspect_file(home / "drive/english.txt").level, "en")
    assert set(redacted(home, "withheld", status=3)) == {"english.txt"}


def test_a_model_that_lists_the_language_reads_and_redacts_it_in_full(home):
    write(home / "dbs/lexicons/languages/zz", FOR_STAND_INS)
    model = shutil.copytree(SHIPPED_MODEL, home / "model", ignore=shutil.ignore_patterns(WEIGHTS))
    manifest = json.loads((model / MANIFEST).read_bytes())
    (model / MANIFEST).write_text(json.dumps(manifest | {"languages": ["en", "zz"]}))
    found = scanned(home, "full", "--model", model)
    assert found["staff.csv"] == ("scanned", "medium", "zz")
    assert found["prose.txt"] == ("scanned", "none", "zz")
    copies = redacted(home, "copies", "--model", model)
    assert re.search(r"Zorbi\w+ Quenwick", copies["letter.txt"])
    assert "Wilson" not in copies["english.txt"]
