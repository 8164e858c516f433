import json

import pytest

from matchers.corpus import CorpusError, read_documents
from matchers.documents import Document, Span
from scanner.models.evaluation import DIRECT, compare, scores

TEXT = "Dr Ann Lee of Acme in Leeds"
TRUTH = Document(TEXT, (Span(0, 10, "PERSON"), Span(14, 18, "ORG")), "a", "en", "low")
GIVEN = Document(
    TEXT, (Span(3, 6, "PERSON"), Span(14, 18, "PERSON"), Span(22, 27, "LOCATION")), level="high"
)


def write(path, *documents):
    records = ({"text": d.text, "spans": [s._asdict() for s in d.spans]} for d in documents)
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_figures_worked_out_by_hand():
    comparison = compare([(TRUTH, GIVEN)], {"PERSON", "ORG"})
    words, spans = comparison.words["en"], comparison.spans["en"]
    assert scores(words)["PERSON"] == scores(words)[DIRECT] == (0.5, 0.5, 0.5, 2)
    assert scores(words, loose=True)["PERSON"][:2] == (1, 0.5)
    assert (scores(spans)["ORG"].recall, scores(spans, loose=True)["ORG"].recall) == (0, 1)
    assert scores(spans)["PERSON"].f1 == 0
    assert [mistake[1:] for mistake in comparison.mistakes] == [
        ("PERSON", "-", "Lee"),
        ("ORG", "PERSON", "Acme"),
        ("low", "high", "(the level)"),
    ]


def test_conll_becomes_text_and_spans(tmp_path):
    (tmp_path / "a.conll").write_text(
        "-DOCSTART- O\n\nAnn N B-PER\nLee N I-PER\nBo N B-PER\n\n\nLeeds N I-LOC\n"
    )
    [document] = read_documents(tmp_path / "a.conll")
    assert [(document.text[start:end], label) for start, end, label in document.spans] == [
        ("Ann Lee", "PERSON"),
        ("Bo", "PERSON"),
        ("Leeds", "LOCATION"),
    ]


@pytest.mark.parametrize(
    ("spans", "message"),
    [((Span(0, 99, "X"),), "not within"), ((Span(0, 5, "X"), Span(4, 6, "X")), "overlaps")],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, spans, message):
    with pytest.raises(CorpusError, match=f"a.jsonl:2: .*{message}"):
        list(read_documents(write(tmp_path / "a.jsonl", TRUTH, Document(TEXT, spans))))


def test_each_part_can_be_switched_off(tmp_path, drivesift):
    text = "She flew to Lisbon; write to kim@acme.example"
    spans = (Span(0, 3, "GENDER"), Span(12, 18, "LOCATION"), Span(29, 45, "EMAIL"))
    file = write(tmp_path / "a.jsonl", Document(text, spans))
    for part, lost in [("tagger", "LOCATION"), ("databases", "GENDER"), ("patterns", "EMAIL")]:
        figures = json.loads(drivesift("evaluate", file, "--json", "--without", part).stdout)
        strict = figures["words"]["all"]["strict"]
        assert [span.label for span in spans if strict[span.label]["recall"] == 0] == [lost]


def test_two_labellings_are_compared_by_kappa(tmp_path, drivesift):
    first, second = write(tmp_path / "a.jsonl", TRUTH), write(tmp_path / "b.jsonl", GIVEN)
    assert "kappa, by word: 1.000" in drivesift("evaluate", first, "--against", first).stdout
    report = drivesift("evaluate", first, "--against", second, "--confusion", "--errors").stdout
    assert "kappa, by word: 0.400" in report
    assert "Acme" in report
