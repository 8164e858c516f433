from itertools import product
from shutil import copytree, ignore_patterns

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers.bits import pack
from matchers.tagger.crf import both_ways, marginals, marginals_in_pieces
from matchers.tagger.folder import FIRST_STAGE, SHIPPED_MODEL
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


@pytest.fixture(scope="module")
def without_first_stage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger") / "model"
    return load_tagger(copytree(SHIPPED_MODEL, folder, ignore=ignore_patterns(FIRST_STAGE)))


@pytest.mark.parametrize(
    ("label", "sentence"),
    [
        ("PERSON", "thanks again priya, see you there."),
        ("ADDRESS", "Sie wohnt in der Lindenstraße 14, 04109 Leipzig."),
        ("HEALTH", "The tenant was diagnosed with multiple sclerosis."),
        ("SECRET", "I have reset the password to Tulip-Anvil77 for now."),
        ("CODE", "Her staff number is KX40417."),
        ("DATE", "The lease ends on 4 March 2031."),
    ],
)
def test_the_two_stages_find_in_a_long_text_what_the_bilstm_finds(
    without_first_stage, label, sentence
):
    plain = "The parts are packed in boxes and must be kept dry until they are used. " * 30
    words = split_words(f"{plain}{sentence} {plain}")
    alone, staged = (
        tagger.tag(words).labels[label] > 0.5
        for tagger in (without_first_stage, load_tagger(SHIPPED_MODEL))
    )
    assert alone.any()
    assert (staged == alone).all()


def test_a_strip_is_tagged_the_same_whatever_shares_its_batch():
    tagger, strip = load_tagger(SHIPPED_MODEL), "ask will or rose today "
    alone, shared = (
        tagger.tag_apart(split_words(text), 5).labels["PERSON"][:5]
        for text in (strip, strip + "IBAN 99 § Žďár !")
    )
    assert shared == pytest.approx(alone, abs=1e-5)


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Die Rechnung hat Wiebke Ostermann an die Verwaltung geschickt.", "wiebke ostermann"),
        ("Le dossier a été remis par Maëlle Tessandier au Conseil.", "maelle tessandier"),
        ("El informe lo firmó Nerea Olmedo Quirós en la Oficina.", "nerea olmedo quiros"),
        ("Zmluvu sme poslali Ľubomírovi Haluškovi ešte včera.", "lubomirovi haluskovi"),
    ],
)
def test_a_name_is_tagged_in_each_added_language(sentence, name):
    words = split_words(sentence)
    people = load_tagger(SHIPPED_MODEL).tag(words).labels["PERSON"]
    assert pack(people > 0.5) == words.among(set(name.split()))
