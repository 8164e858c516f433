"""What an upgrade makes a scan read again, shown on a real copy of the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scanner.sync.code_versions import PACKAGES, ROOT, code_versions
from tests.extractors.damage import sample_file, sample_formats
from tests.files import zip_file

EVERYTHING = {"everything"}
STATEMENT = "\nADDED = 1\n"
GRAMMAR = "dbs/lexicons/languages/nl/grammar/lists/job.txt"


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("code")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, root / package)
    return root


@pytest.fixture
def append(copy):
    """Adds text to a file of the copy, new or not, until the test ends."""
    originals = {}

    def append(name, text):
        path = copy / name
        originals.setdefault(path, path.read_bytes() if path.exists() else None)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(text)

    yield append
    for path, original in originals.items():
        path.unlink() if original is None else path.write_bytes(original)


def changed_since(before, root):
    after = code_versions(root)
    if after.common != before.common:
        return EVERYTHING
    return {name for name, version in before.readers.items() if after.readers[name] != version}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("extractors/formats/pdf.py", "# A comment.\n", set()),
        ("extractors/segments/hl7.toml", "# A comment.\n", set()),
        ("matchers/engine.py", '\n\n"""A docstring."""\n', set()),
        ("extractors/rewriting/formats/pdf.py", STATEMENT, set()),
        ("scanner/redaction/run.py", STATEMENT, set()),
        ("matchers/training/network.py", STATEMENT, set()),
        (GRAMMAR, "imker\n", set()),
        ("extractors/formats/pdf.py", STATEMENT, {"pdf"}),
        ("extractors/pdf/grids.py", STATEMENT, {"pdf"}),
        ("extractors/pictures/ocr.py", STATEMENT, {"picture", "pdf", "dicom"}),
        ("extractors/segments/hl7.toml", "[added]\n", {"hl7", "x12", "edifact"}),
        ("extractors/formats/new.py", STATEMENT, {"none"}),
        ("extractors/identity/known.py", STATEMENT, {"none", "text", "xml", "zip", "ole"}),
        ("extractors/text/decoding.py", STATEMENT, EVERYTHING),
        ("matchers/declarations/ownership.json", " ", EVERYTHING),
        ("matchers/tagger/model/context.onnx", " ", EVERYTHING),
        ("dbs/lexicons/tries/keywords.npy", " ", EVERYTHING),
        ("scanner/reading/facts.py", STATEMENT, EVERYTHING),
        ("matchers/new/rules.py", STATEMENT, EVERYTHING),
        ("dbs/lexicons/languages/nl/new.csv", "imker\n", EVERYTHING),
        ("dbs/lexicons/languages/xx/grammar/lists/job.txt", "imker\n", EVERYTHING),
    ],
)
def test_a_change_moves_the_versions_that_it_can_affect(copy, append, name, text, expected):
    before = code_versions(copy)
    append(name, text)
    assert changed_since(before, copy) == expected


def test_layout_and_docstrings_do_not_count_but_a_value_does(copy, append):
    path = copy / "extractors/pdf/pages.py"
    append(path, "def added(a, b):\n    '''Old.'''\n    return a + 'one' 'two', 1\n")
    before, source = code_versions(copy), path.read_text("utf-8")
    source = source.replace("(a, b):\n    '''Old.'''", "(\n    a,\n    b,\n):")
    path.write_text(source.replace("a + 'one' 'two', 1", '(a+"onetwo", 0x1)'), "utf-8")
    assert changed_since(before, copy) == set()
    path.write_text(source.replace("'two', 1", "'two', 1.0"), "utf-8")
    assert changed_since(before, copy) == {"pdf"}


@pytest.mark.parametrize(
    "use",
    [
        "def later():\n    from ..rewriting import gaps\n",
        "def later():\n    import_module('extractors.rewriting.gaps')\n",
    ],
)
def test_code_that_scans_did_not_use_counts_once_a_reader_imports_it(copy, append, use):
    append("extractors/formats/pdf.py", use)
    before = code_versions(copy)
    append("extractors/rewriting/gaps.py", STATEMENT)
    assert changed_since(before, copy) == {"pdf"}


def test_a_damaged_cache_or_none_gives_the_same_versions(monkeypatch, tmp_path):
    expected = code_versions()
    monkeypatch.setattr("scanner.sync.code_versions.user_cache_path", lambda *_: tmp_path)
    (tmp_path / "outlines.json").write_text('[["cut')
    assert code_versions() == expected


def run(copy, *arguments):
    environment = os.environ | {"PYTHONPATH": str(copy)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, cwd=copy, env=environment, text=True)


def test_a_scan_reads_again_only_what_an_upgrade_affects(copy, append, drive, tmp_path):
    pdf = sample_file("pdf", "Minutes")
    (drive / "minutes.pdf").write_bytes(pdf)
    (drive / "with.zip").write_bytes(zip_file({"inner.zip": zip_file({"minutes.pdf": pdf})}))
    (drive / "without.zip").write_bytes(zip_file({"minutes.txt": b"Minutes"}))
    (drive / "minutes.docx").write_bytes(sample_file("docx", "Minutes"))
    (drive / "poster.ps").write_bytes(b"%!PS-Adobe-3.0\n(Minutes) show\n")

    def files_read():
        stored = ["--db", tmp_path / "index.db", "--key-file", tmp_path / "key"]
        output = run(copy, "-m", "scanner", "scan", drive, *stored, "--workers=1", "--no-ocr")
        return int(re.search(r"(\d+) read now", output)[1]), "unsupported" in output

    assert files_read() == (5, True)
    append("extractors/formats/pdf.py", "# A comment.\n")
    append("extractors/rewriting/formats/pdf.py", STATEMENT)
    assert files_read() == (0, True)
    append("extractors/pdf/grids.py", STATEMENT)
    assert files_read() == (2, True)
    append("extractors/formats/postscript.py", "from extractors.formats.text import read\n")
    assert files_read() == (1, False)


LOG_OPENED_FILES = """
import sys

log = open("opened.log", "a", buffering=1, encoding="utf-8")
sys.addaudithook(lambda event, details: event == "open" and print(details[0], file=log))
"""


def test_every_data_file_that_reading_opens_counts(copy, append, drive):
    text = "Mevrouw Anna de Wit, Kerkstraat 4, Zwolle, is ziek. Herr Jörg Maier ist krank."
    for format in sample_formats():
        (drive / f"Anna de Wit.{format}").write_bytes(sample_file(format, text))
    append("sitecustomize.py", LOG_OPENED_FILES)
    run(copy, "-m", "scanner", "inspect", "--json", "--no-ocr", *drive.iterdir())
    opened = set(map(Path, (copy / "opened.log").read_text("utf-8").splitlines()))
    ours = {path for path in opened if path.is_relative_to(copy) and ".py" not in path.name}
    data = ours - set(copy.glob("scanner/policies/*"))  # a new policy only scores again
    assert len(data) > 20
    before = code_versions(copy)
    for path in data:
        append(path, "\n[added]\n")
        before, earlier = code_versions(copy), before
        assert before != earlier, path
