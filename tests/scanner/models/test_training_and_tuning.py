import json
from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers.documents import Document, Span
from scanner import UsageError, find_entities, load_settings
from scanner.models.labelled_documents import keep_aside

# A firm whose sites are named after everyday things, which no general model takes for places.
SITES = ("otter", "lantern", "walnut", "anvil", "meadow", "copper", "falcon", "thimble")
ERRANDS = ("Send the crates to", "The van went to", "Stock is low at", "We counted twice at")
UNSEEN = "Send the crates to marble before noon."
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the extra `train`")


def write_labelled(path, rows):
    records = (
        {"text": f"{before}{value}{after}", "spans": [span(before, value, label)]}
        for before, value, after, label in rows
    )
    path.write_text("\n".join(map(json.dumps, records)), "utf-8")
    return path


def span(before, value, label):
    return {"start": len(before), "end": len(before + value), "label": label}


@pytest.fixture
def sites(tmp_path):
    rows = [
        (f"{errand} ", site, " before noon.", "LOCATION") for errand in ERRANDS for site in SITES
    ]
    return write_labelled(tmp_path / "sites.jsonl", rows)


def found(text, **settings):
    return {(each.label, each.text) for each in find_entities(text, load_settings(**settings))}


def f1_before_and_after(output, label):
    row = next(line.split() for line in output.splitlines() if line.startswith(label))
    return float(row[4]), float(row[7])


@pytest.mark.parametrize(
    "options", [["--tagger", "crf"], pytest.param(["--steps", "40"], marks=needs_torch)]
)
def test_a_trained_model_learns_and_does_not_forget(drivesift, sites, tmp_path, options):
    trained = drivesift("train", sites, "--out", tmp_path / "ours", *options)
    assert trained.returncode == 0, trained.stderr
    before, after = f1_before_and_after(trained.stdout, "LOCATION")
    assert before < 0.5 < after
    assert ("LOCATION", "marble") in found(UNSEEN, model=tmp_path / "ours")
    assert ("PERSON", "Radka Kolářová") in found(
        "Smlouvu podepsala Radka Kolářová.", model=tmp_path / "ours"
    )


@pytest.mark.parametrize(
    ("spans", "problem"),
    [
        ([(0, 3, "PERSON"), (2, 5, "ORG")], "overlaps"),
        ([(0, 99, "PERSON")], "not within"),
        ([(0, 3, "PERSN")], "no label 'PERSN'"),
    ],
)
def test_a_bad_training_file_is_refused_with_its_line(drivesift, sites, tmp_path, spans, problem):
    record = {"text": "Ann Lee", "spans": [Span(*each)._asdict() for each in spans]}
    sites.write_text(f"{sites.read_text().splitlines()[0]}\n{json.dumps(record)}\n")
    refused = drivesift("train", sites, "--out", tmp_path / "ours")
    assert refused.returncode == 2
    assert "sites.jsonl:2: " in refused.stderr
    assert problem in refused.stderr
    assert not (tmp_path / "ours").exists()


def test_an_unknown_label_in_conll_is_refused_with_its_line(drivesift, tmp_path):
    (tmp_path / "a.conll").write_text("Ann B-PER\nsells O\nsoap B-PRODUCT\n")
    refused = drivesift("train", tmp_path / "a.conll", "--out", tmp_path / "ours")
    assert "a.conll:3: no label 'PRODUCT'" in refused.stderr


@pytest.mark.parametrize("name", ["train", "tune"])
def test_nothing_is_overwritten(drivesift, sites, name):
    before = sites.read_bytes()
    assert drivesift(name, sites, "--out", sites).returncode == 2
    assert drivesift(name, sites, "--out", sites.parent).returncode == 2
    assert sites.read_bytes() == before


def test_tuning_writes_settings_that_fit_the_labels_better(drivesift, tmp_path):
    jobs = ("surveyor", "electrician", "accountant", "nurse", "architect", "librarian", "chef")
    rows = [  # these labels take in the jobs of people who are not named
        (f"The {when} shift needs another ", job, " this week.", "JOB_TITLE")
        for job in jobs
        for when in ("night", "early", "weekend")
    ] + [("Ann Lee, our new ", job, ", starts soon.", "JOB_TITLE") for job in jobs]
    tuned = drivesift(
        "tune", write_labelled(tmp_path / "a.jsonl", rows), "--out", tmp_path / "a.toml"
    )
    assert tuned.returncode == 0, tuned.stderr
    before, after = f1_before_and_after(tuned.stdout, "JOB_TITLE")
    assert after > before
    text = "The late shift needs another plumber this week."
    assert found(text, path=tmp_path / "a.toml") - found(text) == {("JOB_TITLE", "plumber")}


def test_an_adjustment_keeps_what_it_leaves_out(tmp_path):
    (tmp_path / "a.toml").write_text("[adjust.person]\npivot = \"usual & ~Is('oakley')\"\nmost = 1")
    people = found("Signed by Miriam Oakley.", path=tmp_path / "a.toml")
    assert people == {("PERSON", "Miriam")}


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("[adjust.people]", "adjust.people: no such matcher; there are .*person"),
        ("[adjust.person]\nleast = 11", "adjust.person: least must be at most 10"),
        ("[adjust.person]\ngrow = 'usual |'", "adjust.person.grow: "),
        ("[adjust.person]\nsize = 1", "adjust.person.size: unknown key"),
    ],
)
def test_a_wrong_adjustment_is_reported_with_its_key(tmp_path, settings, problem):
    (tmp_path / "a.toml").write_text(settings)
    with pytest.raises(UsageError, match=problem):
        found("text", path=tmp_path / "a.toml")


@given(st.integers(300, 600), st.floats(0.1, 0.5))
def test_one_long_document_is_split_with_every_span_whole(lines, share):
    text = "".join(f"{number:04} by Ann\nLee.\n" for number in range(lines))
    spans = tuple(Span(17 * number + 8, 17 * number + 15, "PERSON") for number in range(lines))
    learned, aside = keep_aside([Document(text, spans)], share)
    values = [each.text[start:end] for each in learned + aside for start, end, _ in each.spans]
    assert values == ["Ann\nLee"] * lines
    assert learned
    assert aside
    assert {each.text for each in learned}.isdisjoint(each.text for each in aside)
