import random
from itertools import islice

import pytest
import torch
from matchers.training.export import export

from dbs.lexicons import LANGUAGES
from matchers.lexical import describe
from matchers.ownership import TOPICS
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.crf import marginals
from matchers.tagger.features import word_features
from matchers.training.batches import Batches, Source, allowed_tags
from matchers.training.fitting import fit
from matchers.training.generator import Draft, Grammar, generate, read_grammar
from matchers.training.network import LABELS, TAGS
from matchers.training.notation import parse
from matchers.words import split_words

ENGLISH = next(language for language in LANGUAGES if language.code == "en")


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.code)
def test_every_template_and_list_line_expands_to_known_labels(language):
    grammar = read_grammar(language)
    lines = [line for listed in grammar.lists.values() for line in listed]
    labels = set()
    for template in [*lines, *(template for template, _ in grammar.documents)]:
        draft = Draft(grammar, random.Random(len(labels)))
        draft.write(template)
        labels |= {span.label for span in draft.spans}
    assert labels == set(LABELS)
    assert set().union(*(private for _, private in grammar.documents)) == set(TOPICS.values())


def test_the_outermost_label_wins_and_a_numbered_person_stays_the_same():
    draft = Draft(Grammar(ENGLISH, [], {}), random.Random(1))
    draft.write(parse("[ORG:{man1.given} Ltd] of {man1.given}"))
    firm, person = (draft.text[span.start : span.end] for span in draft.spans)
    assert [span.label for span in draft.spans] == ["ORG", "PERSON"]
    assert firm == f"{person} Ltd"


def test_a_corpus_does_not_speak_against_labels_that_it_does_not_annotate():
    outside = dict(zip(TAGS, allowed_tags(["PERSON"])[TAGS.index("O")], strict=True))
    assert outside["B-DATE"] > 0
    assert outside["B-PERSON"] == 0


def test_a_briefly_trained_model_finds_names_and_runs_the_same_in_onnx(tmp_path):
    rng = random.Random(0)
    batches = Batches([Source(islice(generate(ENGLISH, rng), 300), 1)], rng)
    network = fit(batches, 150, tmp_path / "checkpoint.pt")
    export(network, tmp_path)
    words = split_words("Please send the form to Sarah Wilson today.")

    people = BiLstmTagger(tmp_path).tag(words).labels["PERSON"]

    features = word_features(words.forms, describe(words.forms))
    with torch.no_grad():
        vectors = network.encoder(*map(torch.from_numpy, features.values()))
        likelihoods = network.context(vectors[:, None], torch.from_numpy(words.spaces)[:, None])
        expected = marginals(likelihoods.numpy(), network.transitions().numpy())[:, 0]
    assert people == pytest.approx(expected[:, 1:3].sum(axis=1), abs=1e-4)
    assert sorted(people.argsort()[-2:]) == [5, 6]
