from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers.bits import pack
from matchers.tagger.crf import both_ways, marginals, marginals_in_pieces
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.tagger.loading import load_tagger
from matchers.tagger.strips import MARGIN, cut_strips
from matchers.words import split_words


@given(st.integers(1, 5_000))
def test_every_word_is_read_from_a_strip_with_context_on_both_sides(count):
    strips, kept = cut_strips(count, 300)
    words = np.arange(count)
    assert (strips.ravel()[kept] == words).all()
    place = kept // strips.shape[1]
    assert (place >= np.minimum(words, MARGIN)).all()
    assert (len(strips) - 1 - place >= np.minimum(count - 1 - words, MARGIN)).all()


@given(st.integers(1, 5), st.integers(0, 99))
def test_marginals_are_the_sums_over_every_path(length, seed):
    rng = np.random.default_rng(seed)
    likelihoods, transitions = (
        rng.random((length, 1, 3), np.float32),
        rng.random((3, 3), np.float32),
    )
    expected = np.zeros((length, 3))
    for path in map(list, product(range(3), repeat=length)):
        weight = (
            likelihoods[range(length), 0, path].prod() * transitions[path[:-1], path[1:]].prod()
        )
        expected[range(length), path] += weight
    expected /= expected.sum(axis=1, keepdims=True)
    assert marginals(likelihoods, both_ways(transitions))[:, 0] == pytest.approx(expected, abs=1e-4)


@given(st.integers(1, 330), st.integers(1, 3))
def test_marginals_in_pieces_are_nearly_those_of_whole_strips(length, strips):
    rng = np.random.default_rng(length)
    likelihoods = rng.random((length, strips, 3), np.float32)
    steps = both_ways(rng.random((3, 3), np.float32) + 0.3)
    assert np.allclose(
        marginals_in_pieces(likelihoods, steps), marginals(likelihoods, steps), 0, 1e-3
    )


def test_marginals_survive_a_long_run_of_scores_that_no_path_can_follow():
    likelihoods = np.tile(np.eye(2, dtype=np.float32), (200, 1))[:, None]
    assert marginals(likelihoods, both_ways(np.eye(2, dtype=np.float32))) == pytest.approx(0.5)


def test_a_name_is_tagged_among_long_stretches_of_numbers_which_are_left_untagged():
    numbers = "12.03.1984 1984 " * 400
    words = split_words(f"{numbers}The form was signed by Miriam Oakley last week. {numbers}")
    tags = load_tagger(SHIPPED_MODEL).tag(words)
    assert pack(tags.labels["PERSON"] > 0.5) == words.among({"miriam", "oakley"})
    assert not tags.labels["DATE"][:1_000].any()


def test_a_name_is_tagged_wherever_it_falls_among_the_strips():
    words = split_words("The form was signed by Miriam Oakley last week. It is in the post. " * 200)
    people = load_tagger(SHIPPED_MODEL).tag(words).labels["PERSON"]
    assert pack(people > 0.5) == words.among({"miriam", "oakley"})


def test_a_text_is_tagged_the_same_whatever_was_tagged_before_it():
    words = split_words("Smlouvu podepsala Radka Kolářová v Brně.")
    used = load_tagger(SHIPPED_MODEL)
    used.tag(split_words("Radka bor i Brně sedan 2019, säger Kolářová."))
    fresh = load_tagger(SHIPPED_MODEL).tag(words)
    assert used.tag(words).labels["PERSON"] == pytest.approx(fresh.labels["PERSON"], abs=1e-3)


def test_the_shipped_model_is_at_most_25_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_MODEL.iterdir()) <= 25e6
