import random
from copy import deepcopy
from itertools import islice, product

import numpy as np
import pytest
import torch

from dbs.lexicons import LANGUAGES, Lexicon
from dbs.lexicons.language import language_by_code
from matchers.corpus import CorpusError
from matchers.documents import Document, Span
from matchers.lexical import describe
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.crf import both_ways, marginals
from matchers.tagger.features import ModelLexicons, word_features
from matchers.training import fitting
from matchers.training.anonymity.leaks import find_leaks
from matchers.training.augmentation import augment, reword
from matchers.training.batches import Batches, Source
from matchers.training.fitting import Course, fit
from matchers.training.generator import generate
from matchers.training.lessons import Lessons
from matchers.training.model import Model
from matchers.training.network import WIDTH, Network
from matchers.training.table import SPACE, TAG, WORD, Forms, tabulate
from matchers.training.tagset import TAGS, allowed_tags
from matchers.training.vectors import no_vectors, read_vectors
from matchers.training.vocabulary import choose_vocabulary
from matchers.words import split_words

ENGLISH = next(language for language in LANGUAGES if language.code == "en")
SENTENCE = split_words("Please send the form to Sarah Wilson today.")


@pytest.fixture(scope="module")
def batches():
    return Batches([Source(islice(generate(ENGLISH, random.Random(0)), 300), 1)])


@pytest.fixture(scope="module")
def model(batches):
    vocabulary = choose_vocabulary(batches.forms, batches.counts())
    model = Model.untrained(ModelLexicons(vocabulary, no_vectors()))
    lessons = Lessons(model, batches)
    lessons.pretrain(Course("", 10, 256, 5e-3))
    lessons.train(Course("", 150, 512, 6e-3))
    return model


@torch.no_grad()
def people_by_torch(model):
    features = word_features(SENTENCE.forms, describe(SENTENCE.forms), model.lexicons)
    network = deepcopy(model.network).cpu()
    vectors = network.encoder(*map(torch.from_numpy, features.values()))
    likelihoods = network.context(vectors[:, None], torch.from_numpy(SENTENCE.spaces)[:, None])
    return marginals(likelihoods.numpy(), both_ways(network.transitions().numpy()))[:, 0, 1:3].sum(
        axis=1
    )


def test_a_briefly_trained_model_finds_names(model):
    assert sorted(people_by_torch(model).argsort()[-2:]) == [5, 6]


@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 1e-4), (True, 0.05)])
def test_torch_and_onnx_agree(model, tmp_path, quantised, tolerance):
    model.save(tmp_path, quantised)
    people = BiLstmTagger(tmp_path).tag(SENTENCE).labels["PERSON"]
    assert people == pytest.approx(people_by_torch(model), abs=tolerance)


def test_a_saved_model_comes_back_and_new_vectors_change_nothing_at_first(model, tmp_path):
    model.save(tmp_path)
    (tmp_path / "words.vec").write_text("3 2\nform 1 0\nSarah 0.5 2 \ntoday -1 1\n", "utf-8")
    loaded = Model.load(tmp_path)
    loaded.add_vectors(read_vectors(tmp_path / "words.vec"))
    assert loaded.lexicons.vectors.value("sarah").any()
    assert people_by_torch(loaded) == pytest.approx(people_by_torch(model), abs=0.01)


@pytest.mark.parametrize("bad", ["form 1", "form 1 x", "form nan 1", "form"])
def test_a_bad_vector_is_refused_with_its_line(tmp_path, bad):
    (tmp_path / "words.vec").write_text(f"2 2\ntoday 1 0\n{bad}\n", "utf-8")
    with pytest.raises(CorpusError, match=r"words\.vec:3: expected a word and 2 numbers"):
        read_vectors(tmp_path / "words.vec")


def test_neither_direction_of_the_language_model_sees_the_word_that_it_predicts():
    context, vectors = Network(1).eval().context, torch.randn(5, 1, WIDTH)
    changed, spaces = vectors.clone(), torch.ones(5, 1).long()
    changed[2] += 1
    before, after = (context.layers(each, spaces)[-1][:, 0] for each in (vectors, changed))
    moved = (before - after).unflatten(1, (2, WIDTH)).abs().amax(dim=2) > 0
    assert moved.T.int().tolist() == [[0, 0, 1, 1, 1], [1, 1, 1, 0, 0]]


def test_the_loss_is_that_of_the_paths_through_the_allowed_tags():
    network = Network(1).eval()
    torch.nn.init.normal_(network.transition_scores)
    layers = [torch.randn(4, 1, 2 * WIDTH) for _ in range(3)]
    allowed = torch.zeros(4, 1, len(TAGS))
    allowed[..., :3] = 1
    likelihoods, steps = network.context.likelihoods(layers)[:, 0], network.transitions()
    true = sum(
        likelihoods[range(4), path].prod() * steps[path[:-1], path[1:]].prod()
        for path in map(list, product(range(3), repeat=4))
    )
    every = torch.einsum("a,ab,b,bc,c,cd,d->", *[x for w in likelihoods for x in (w, steps)][:-1])
    loss = network.tagging_loss(layers, allowed)
    assert loss.item() == pytest.approx((every / true).log().item() / 4, rel=1e-4)


def test_calibration_tempers_a_model_that_is_too_sure(model, batches, tmp_path):
    model.save(tmp_path)
    rash = Model.load(tmp_path)
    rash.network.sharpen(3)
    before = rash.network.transition_scores.abs().sum().item()
    Lessons(rash, batches).calibrate(words=1024)
    assert rash.network.transition_scores.abs().sum().item() < 0.7 * before


def test_a_stopped_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)

    def run(checkpoint, steps_left):
        torch.manual_seed(0)
        line, budget = torch.nn.Linear(1, 1), iter(range(steps_left))

        def loss(rng):
            next(budget)
            return line(torch.tensor([rng.random()])).square().sum()

        fit(line, loss, Course("", 10, 1, 0.1), checkpoint)
        return line.weight.item()

    with pytest.raises(StopIteration):
        run(tmp_path / "stopped.pt", 6)
    assert run(tmp_path / "stopped.pt", 4) == run(None, 10)


def test_a_corpus_does_not_speak_against_labels_that_it_does_not_annotate():
    outside = dict(zip(TAGS, allowed_tags(["PERSON"])[TAGS.index("O")], strict=True))
    assert outside["B-DATE"] > 0
    assert outside["B-PERSON"] == 0


def test_augmentation_changes_words_and_layout_but_no_tag():
    forms, spans = Forms(), (Span(0, 8, "PERSON"),)
    documents = [Document(f"{name} dnes píše hlášení", spans) for name in ("Novákovi", "Dolákovi")]
    table = tabulate(documents * 3_000, forms)
    changed = augment(table, forms, np.random.default_rng(0))
    assert (changed[:, TAG] == table[:, TAG]).all()
    assert (changed[:, SPACE] != table[:, SPACE]).any()
    listed = forms.listed()
    first_names = {listed[number] for number in changed[::8, WORD]}
    assert {"Dolákovi", "novákovi", "NOVÁKOVI", "Novakovi"} <= first_names


def test_a_rare_capitalised_word_gets_no_row_in_the_vocabulary():
    vocabulary = choose_vocabulary(["Vondruškovi", "faktura", "Praha"], np.array([50, 50, 50]))
    assert set(vocabulary.trie) == {"faktura", "praha"}


def test_a_model_with_the_chosen_vocabulary_passes_the_leak_test(tmp_path):
    lines = [
        f"Please ask {name} about the invoice. Thanks, {name.lower()}"
        for name in ("Lindqvist", "Sarah", "Nováková", "Okafor")
    ]
    batches = Batches([Source([Document("\n".join(lines * 20))], 1)])
    vocabulary = choose_vocabulary(batches.forms, batches.counts())
    assert "invoice" in vocabulary
    Model.untrained(ModelLexicons(vocabulary, no_vectors())).save(tmp_path)
    assert find_leaks(tmp_path).reasons() == []


def test_a_model_sees_only_the_added_languages_that_it_lists(tmp_path):
    words, german = ["Geburtsname", "Wohnung"], (language_by_code("de"),)
    for name, added in (("with", german), ("without", ())):
        lexicons = ModelLexicons(Lexicon.build({"a": 9}, np.uint16), no_vectors(), added)
        Model.untrained(lexicons).save(tmp_path / name)
    with_german, without = (
        word_features(words, describe(words), ModelLexicons.open(folder))["lexical"]
        for folder in (tmp_path / "with", tmp_path / "without")
    )
    assert (with_german.sum(axis=1) > without.sum(axis=1)).all()


def test_rewording_spares_tagged_words_and_keywords_and_keeps_case_and_ending():
    forms, spans = Forms(), (Span(0, 7, "PERSON"),)
    table = tabulate([Document("Janssen Unterlagen geboren", spans)] * 100, forms)
    changed = reword(table, forms, ["wolken", "tisch"], np.random.default_rng(0))
    listed = forms.listed()
    seen = [{listed[number] for number in changed[place::3, WORD]} for place in range(3)]
    assert seen == [{"Janssen"}, {"Unterlagen", "Wolken"}, {"geboren"}]
