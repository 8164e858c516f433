from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers.tagger.bilstm import STRIP_MARGIN, BiLstmTagger, cut_strips
from matchers.tagger.crf import marginals
from matchers.tagger.folder import ModelError


@given(st.integers(1, 5_000))
def test_every_word_is_read_from_a_strip_with_context_on_both_sides(count):
    strips, kept = cut_strips(count)
    words = np.arange(count)
    assert (strips.ravel()[kept] == words).all()
    place = kept // strips.shape[1]
    assert (place >= np.minimum(words, STRIP_MARGIN)).all()
    assert (len(strips) - 1 - place >= np.minimum(count - 1 - words, STRIP_MARGIN)).all()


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
    assert marginals(likelihoods, transitions)[:, 0] == pytest.approx(expected, abs=1e-4)


def test_a_model_that_cannot_be_loaded_is_an_error_that_names_it(tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        BiLstmTagger(tmp_path)
