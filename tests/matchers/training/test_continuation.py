import random
from itertools import islice
from shutil import copytree

import numpy as np
import pytest

from dbs.lexicons import LANGUAGES
from matchers.documents import Document
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import FIRST_STAGE, SHIPPED_MODEL
from matchers.training.anonymity.leaks import find_leaks
from matchers.training.batches import Batches, Source
from matchers.training.continuation import AdvisedLessons, give_rows
from matchers.training.first_stage import FirstStageLessons
from matchers.training.fitting import Course
from matchers.training.generator import generate
from matchers.training.model import Model
from matchers.training.tagset import TAGS
from matchers.words import split_words

ENGLISH = next(language for language in LANGUAGES if language.code == "en")


def test_the_shipped_model_passes_the_leak_test():
    assert find_leaks(SHIPPED_MODEL).reasons() == []


def test_advice_stays_with_its_words_in_every_variant():
    text = " ".join(map(str, range(100, 200)))
    advice = np.arange(100, 200, dtype=np.float32)[:, None]
    sources = [
        Source([Document("a b c")], 1),
        Source([Document(text)], 1, variants=3, advice=advice),
    ]
    batches = Batches(sources)
    batch = batches.draw(512, [8], np.random.default_rng(0))
    advised = batches.advice(batch)
    assert 0 < len(advised) < len(batch.sources)
    for strip, rows in advised.items():
        forms = [batches.forms[number] for number in batch.words[:, strip]]
        assert all(int(f) == row for f, row in zip(forms, rows, strict=True) if f.isdigit())


def test_a_model_follows_advice_with_all_its_doubt(tmp_path):
    words = split_words("we moved the gadget again . " * 20)
    advice = np.zeros((len(words), len(TAGS)), np.float32)
    advice[:, 0] = 1
    advice[3::6, [0, TAGS.index("B-ORG")]] = 0.3, 0.7
    model = Model.load(SHIPPED_MODEL)
    batches = Batches([Source([Document(words.text)], 1, variants=0, advice=advice)])
    AdvisedLessons(model, batches).follow(Course("", 60, 256, 2e-3))
    model.save(tmp_path)
    said = BiLstmTagger(tmp_path).likelihoods(words)[3::6, TAGS.index("B-ORG")]
    assert np.median(said) == pytest.approx(0.7, abs=0.2)


def test_a_new_word_takes_the_row_of_the_rarest_and_reads_as_before():
    model = Model.load(SHIPPED_MODEL)
    before, weights = model.lexicons.vocabulary, model.network.encoder.rows.weight
    after = give_rows(model, ["the", "zzyzzle"])
    assert after.value("the") == before.value("the")
    assert after.value("zzyzzle") == before.values.max()
    assert len(after.trie) == len(before.trie)
    assert weights[int(after.value("zzyzzle"))].equal(weights[0])


def test_a_first_stage_is_fitted_to_a_model_and_dropped_when_that_is_saved_anew(tmp_path):
    folder = copytree(SHIPPED_MODEL, tmp_path / "model")
    model = Model.load(folder)
    model.save(folder)
    assert not (folder / FIRST_STAGE).exists()
    batches = Batches([Source(islice(generate(ENGLISH, random.Random(0)), 100), 1)])
    FirstStageLessons(model, batches).add_first_stage(folder, Course("", 100, 1024, 6e-3))
    assert (folder / FIRST_STAGE).exists()
    words = split_words("The form was signed by Miriam Oakley last week. It is in the post. " * 40)
    assert (BiLstmTagger(folder).tag(words).labels["PERSON"] > 0.5).sum() == 80
