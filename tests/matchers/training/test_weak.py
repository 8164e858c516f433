import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchers.detector import Detector
from matchers.documents import Document, Span
from matchers.labels import UNSURE
from matchers.tagger.crfsuite import CrfTagger, train_crf
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.tagger.loading import load_tagger
from matchers.training.table import TAG, Forms, tabulate
from matchers.training.tagset import allowed_tags
from matchers.training.weak.corrections import corrections
from matchers.training.weak.echo import with_echo
from matchers.training.weak.guesses import guess
from matchers.training.weak.label_model import LabelModel, majority
from matchers.training.weak.voters import TAGGER, Voters
from matchers.training.weak.votes import Votes
from matchers.words import split_words

LETTER = (
    "Dear Ms Helen Marsh,\n\nYour parcel left at depot walnut on 3 March 2021, and we think that "
    "it will be with you soon. If it is late, please write to Brightwater Freight Ltd.\n"
)
UNTAGGED = Voters(Detector(tagger=None, without=[TAGGER]))


@pytest.fixture(scope="module")
def detector():
    return Detector(load_tagger(SHIPPED_MODEL))


def labelled(text, voters):
    votes = voters.vote(text)
    model = LabelModel.fit(votes)
    guesses = guess(Document(text), votes, model.probabilities(votes)).guesses
    sure = {(text[each.start : each.end], each.label) for each in guesses if each.is_sure}
    return sure, dict(zip(voters.names, model.accuracies, strict=True))


def marking(expression, label):
    return lambda text: [Span(*found.span(), label) for found in re.finditer(expression, text)]


def test_accuracies_are_learnt_from_agreement_and_beat_the_majority():
    rng, accuracies = np.random.default_rng(0), np.array([0.95, 0.9, 0.5, 0.45, 0.4])
    truth = rng.integers(3, size=(5_000, 1))
    is_right = rng.random((len(truth), len(accuracies))) < accuracies
    choices = np.where(is_right, truth, (truth + rng.integers(1, 3, is_right.shape)) % 3)
    votes = Votes(choices.astype(np.uint8), is_right, np.zeros(len(truth), int))
    model = LabelModel.fit(votes)
    learnt, counted = (
        np.mean(table.argmax(axis=1) == truth.ravel())
        for table in (model.probabilities(votes), majority(votes))
    )
    assert np.argsort(model.accuracies).tolist() == [4, 3, 2, 1, 0]
    assert learnt > counted + 0.03


def test_the_rules_need_no_tagger():
    sure, _ = labelled(LETTER, UNTAGGED)
    assert sure == {
        ("Helen Marsh", "PERSON"),
        ("3 March 2021", "DATE"),
        ("Brightwater Freight Ltd", "ORG"),
    }


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("The report of the Harbour Workers Union is late.", "Harbour Workers Union", "ORG"),
        ("We buy our screws from the company Quillon, as before.", "Quillon", "ORG"),
        ("Podle Krajské hygienické správy je voda v pořádku.", "Krajské hygienické správy", "ORG"),
        ("Det var igår som Vägtrafikverket stängde vägen.", "Vägtrafikverket", "ORG"),
        ("Het besluit is volgens Zwikstra niet goed.", "Zwikstra", "PERSON"),
        ("They sailed up the Quillon River on Monday.", "Quillon River", "LOCATION"),
        ("Write to Helen.Marsh@mail.example if it is late.", "Helen.Marsh@mail.example", "EMAIL"),
    ],
)
def test_the_rules_tell_names_that_no_list_has(text, name, label):
    assert labelled(text, UNTAGGED)[0] == {(name, label)}


def test_a_name_is_known_from_another_text():
    texts = ["We buy screws from the company Quillon.", "It was late, and so Quillon had to pay."]
    votes = with_echo([UNTAGGED.vote(text) for text in texts])[1]
    (found,) = guess(Document(texts[1]), votes, majority(votes)).guesses
    assert (texts[1][found.start : found.end], found.label) == ("Quillon", "ORG")


def test_only_what_the_tagger_has_wrong_is_taught(detector):
    text = "Helen Marsh wrote. " + "It is late. " * 20 + "Daniel Holt is at depot walnut."
    names = [*marking("Helen Marsh|Daniel Holt", "PERSON")(text), *marking("walnut", "ORG")(text)]
    (passage,) = corrections([Document(text, tuple(names))], detector.tagger)
    taught = [passage.text[start:end] for start, end, label in passage.spans if label != UNSURE]
    assert taught == ["walnut"]
    assert "Daniel Holt" in passage.text and "Helen" not in passage.text


def test_a_function_is_believed_where_it_alone_knows(detector):
    voters = Voters(detector, functions={"depot": marking("walnut", "LOCATION")})
    assert ("walnut", "LOCATION") in labelled(LETTER * 20, voters)[0]


def test_a_function_can_deny_a_place_but_no_identifier(detector):
    text = "Helen Marsh has left it in Lisbon.\n" * 5
    assert ("Lisbon", "LOCATION") in labelled(text, Voters(detector))[0]
    voters = Voters(detector, functions={"no": marking("Lisbon|Helen Marsh", "O")})
    assert labelled(text, voters)[0] == {("Helen Marsh", "PERSON")}


def test_a_senseless_function_is_found_out(detector):
    plain = Voters(detector)
    noisy = replace(plain, functions={"four": marking(r"\b[a-z]{4}\b", "PERSON")})
    sure, accuracies = labelled(LETTER * 20, noisy)
    assert accuracies["four"] < 0.3 < 0.9 < accuracies[TAGGER]
    assert sure == labelled(LETTER * 20, plain)[0]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*LETTER.split(), "\n", "\t", "-", "é"]), min_size=1))
def test_guesses_are_in_order_and_apart(detector, pieces):
    text = " ".join([*pieces, "end"])
    votes = Voters(detector).vote(text)
    guesses = guess(Document(text), votes, LabelModel.fit(votes).probabilities(votes)).guesses
    edges = [0, *(edge for each in guesses for edge in each[:2]), len(text)]
    assert edges == sorted(edges)
    assert all(0 <= each.probability <= 1 for each in guesses)


def test_an_unsure_word_is_not_taught_as_plain_text(tmp_path):
    text = "we met Zorb today"
    sure, unsure = (Document(text, (Span(7, 11, label),)) for label in ("PERSON", UNSURE))
    train_crf([sure] * 5 + [unsure] * 20, tmp_path)
    assert CrfTagger(tmp_path).tag(split_words(text)).labels["PERSON"][2] > 0.5
    assert allowed_tags(["PERSON"])[tabulate([unsure], Forms())[2, TAG]].all()
