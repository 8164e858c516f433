import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from typer.testing import CliRunner

from matchers.documents import Document
from scanner import Settings, UsageError, find_entities
from scanner.cli import app
from scanner.keys import create_key
from scanner.models import unlabelled_documents
from scanner.models.adaptation import Adaptation
from scanner.models.labelled_documents import read_labelled
from scanner.models.labelling_functions import load_functions
from scanner.models.training import TrainingOptions
from scanner.models.weak_labelling import label_by_vote, voters_of

EXAMPLE = Path(__file__).parents[3] / "examples/labelling_functions.py"
DEPOTS = ("otter", "lantern", "walnut", "anvil", "meadow", "falcon", "thimble", "acorn")
NOTE = "Helen Quillfeather says that the crates are at depot {} until noon.\n"
UNSEEN = "Daniel Holt says that the crates are at depot candle until noon."


@pytest.fixture
def adapt(command, drive, tmp_path):
    for depot in DEPOTS:
        (drive / f"{depot}.txt").write_text(NOTE.format(depot) * 3)

    def run(*options):
        arguments = command("adapt", drive, "--out", tmp_path / "ours", *options)[3:]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def found(text, model):
    return {(each.label, each.text) for each in find_entities(text, Settings(model=model))}


def row(output, name):
    line = next(line for line in output.splitlines() if line.startswith(name))
    return line.removeprefix(name).split()


def test_a_crf_learns_what_a_function_knows_and_no_name(adapt, drive, tmp_path):
    (drive / "broken.docx").write_bytes(b"PK\x03\x04 and no more")
    (drive / "copy.txt").write_text(NOTE.format("otter") * 3)
    start = UNSEEN.index("candle")
    span = {"start": start, "end": start + len("candle"), "label": "LOCATION"}
    (sample := tmp_path / "sample.jsonl").write_text(json.dumps({"text": UNSEEN, "spans": [span]}))
    export = tmp_path / "labels.jsonl"

    output = adapt(
        "--tagger", "crf", "--functions", EXAMPLE, "--sample", sample, "--export", export
    )

    assert "Read 8 documents.\nLeft out, copies: 1\nLeft out, failed: 1\n" in output
    assert row(output, "depot")[:3] == ["7.69%", "0.00%", "0.00%"]
    _, before, *_, whole, curve = row(output, "LOCATION")
    assert (before, whole, len(curve)) == ("0.000", "1.000", 6)
    assert ("LOCATION", "candle") in found(UNSEEN, tmp_path / "ours")
    assert ("PERSON", "Radka Kolářová") in found("Podepsala Radka Kolářová.", tmp_path / "ours")
    chat = "13:44 daan: top. ik ben er om twee uur\n13:45 noor: haha, tot straks"
    assert found(chat, tmp_path / "ours") == found(chat, Settings().model)
    for file in (tmp_path / "ours").iterdir():
        assert b"quillfeather" not in file.read_bytes().lower()
    note = read_labelled([export])[0]
    assert note.text[slice(*note.spans[0][:2])] == "Helen Quillfeather"
    assert os.name == "nt" or export.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("is_anonymous", [True, False])
def test_names_reach_training_only_when_asked(settings, is_anonymous):
    labelled = label_by_vote([Document(NOTE.format("otter") * 3)], voters_of(settings, {})).labelled
    (document,) = Adaptation(labelled, settings, TrainingOptions(), is_anonymous).documents
    assert ("Quillfeather" not in document.text) == is_anonymous
    start, end, label = document.spans[0]
    assert (label, document.text[end:].split()[0], start) == ("PERSON", "says", 0)


@pytest.mark.skipif(not find_spec("torch"), reason="needs the extra `train`")
def test_the_bilstm_learns_from_a_list_and_does_not_forget(adapt, tmp_path):
    with (tmp_path / "settings.toml").open("a") as settings:
        settings.write(f"[lists.depots]\nlabel = 'LOCATION'\nwords = {json.dumps(DEPOTS)}\n")
    assert "depots (settings)" in adapt("--steps", "25")
    assert ("LOCATION", "candle") in found(UNSEEN, tmp_path / "ours")
    assert ("PERSON", "Radka Kolářová") in found("Podepsala Radka Kolářová.", tmp_path / "ours")


@pytest.mark.parametrize("name", ["labels.jsonl", "ours.removed.txt", "ours"])
def test_nothing_is_overwritten(adapt, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UsageError, match=name):
        adapt("--tagger", "crf", "--export", tmp_path / "labels.jsonl")
    assert (tmp_path / name).read_text() == "mine"


def test_raw_text_is_not_exported_into_the_model(adapt, tmp_path):
    (tmp_path / "ours").mkdir()
    with pytest.raises(UsageError, match="must be outside"):
        adapt("--tagger", "crf", "--export", tmp_path / "ours/labels.jsonl")


def test_a_model_that_cannot_be_trained_is_refused_before_anything_is_written(adapt, tmp_path):
    adapt("--tagger", "crf")
    (tmp_path / "ours").rename(tmp_path / "crf")
    with pytest.raises(UsageError, match="cannot be trained further"):
        adapt("--model", tmp_path / "crf", "--export", tmp_path / "labels.jsonl")
    assert not (tmp_path / "labels.jsonl").exists()


def test_a_sample_with_no_labels_is_refused_before_training(adapt, tmp_path):
    (sample := tmp_path / "sample.jsonl").write_text(json.dumps({"text": UNSEEN}))
    with pytest.raises(UsageError, match="no labelled span"):
        adapt("--tagger", "crf", "--sample", sample)


def test_the_key_is_not_learnt_from(drive, settings):
    create_key(drive / "key.txt")
    texts = unlabelled_documents.read_texts(
        [drive], settings.model_copy(update={"key_file": drive / "key.txt"})
    )
    assert (texts.documents, texts.left_out) == ([], {"the key": 1})


def test_a_function_may_use_numpy_and_the_files_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "our_edges.py").write_text("import numpy\nEDGES = numpy.array([0, 3])\n")
    (tmp_path / "own.py").write_text(
        "from our_edges import EDGES\ndef first(text):\n    yield *EDGES, 'PERSON'\n"
    )
    assert load_functions(tmp_path / "own.py")["first"]("Ann Lee") == [(0, 3, "PERSON")]


def test_a_folder_with_no_text_gives_no_model(adapt, tmp_path):
    with pytest.raises(UsageError, match="nothing to learn from"):
        adapt("--tagger", "crf", "--exclude", "*.txt")
    assert not (tmp_path / "ours").exists()


def test_reading_stops_at_what_training_can_use(adapt, drive, settings, monkeypatch):
    line = len(NOTE.format("otter"))
    monkeypatch.setattr(unlabelled_documents, "MOST_CHARACTERS_A_FILE", line + 10)
    monkeypatch.setattr(unlabelled_documents, "MOST_CHARACTERS", 3 * line)
    texts = unlabelled_documents.read_texts([drive], settings)
    assert [each.text.count("\n") for each in texts.documents] == [1, 1, 1]
    assert texts.left_out == {"not needed": 5}


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("return {}[text]", r"function faulty raised KeyError at .*own\.py:2$"),
        ("yield 0, 99, 'PERSON'", "function faulty gave the span 0-99"),
        ("yield 0, 3, text", "function faulty gave a label that is none of O, PERSON"),
        ("yield text", r"function faulty gave something other than \(start, end, label\)"),
        ("raise SystemExit", "function faulty raised SystemExit"),
        ("while True: yield 0, 1, 'O'", "function faulty gave more spans than"),
        ("return (", r"cannot load .*own\.py.*SyntaxError"),
    ],
)
def test_a_faulty_function_is_named_and_quotes_nothing(tmp_path, body, problem):
    (tmp_path / "own.py").write_text(f"def faulty(text):\n    {body}\n")
    with pytest.raises(UsageError, match=problem) as refusal:
        load_functions(tmp_path / "own.py")["faulty"]("Ann Lee")
    assert "Ann" not in str(refusal.value)
