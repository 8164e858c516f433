import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers.characters import skeleton
from matchers.word_cache import WordCache
from matchers.words import Space, split_words


@given(st.text())
def test_words_are_in_order_and_hold_every_letter_and_digit(text):
    words = split_words(text)
    assert (words.starts < words.ends).all()
    assert (words.ends[:-1] <= words.starts[1:]).all()
    assert list(filter(str.isalnum, "".join(words.forms))) == list(filter(str.isalnum, text))
    assert len(words.keys) == len(words.distinct)


@given(st.text(st.characters()))
def test_a_skeleton_has_one_ascii_byte_for_each_character(text):
    assert len(skeleton(text).decode("ascii")) == len(text)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_every_kind_of_line_end_counts_once(end):
    words = split_words(f"a{end}b{end}{end}c\td e.")
    assert list(words.spaces[1:]) == [
        Space.LINE,
        Space.PARAGRAPH,
        Space.CELL,
        Space.BLANK,
        Space.NONE,
    ]


@given(
    st.lists(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=8, unique=True))
)
def test_a_cache_gives_the_same_rows_however_often_it_fills(calls):
    def compute(words):
        return np.array([int(word, 16) for word in words])

    cache = WordCache(compute, capacity=10)
    for words in calls:
        assert list(cache(words)) == list(compute(words))


def test_a_repeated_word_does_not_spoil_the_rows_of_others():
    cache = WordCache(lambda words: np.array([len(word) for word in words]))
    assert cache(["a", "a", "bb"]).tolist() == [1, 1, 2]
    assert cache(["cccc", "a", "bb"]).tolist() == [4, 1, 2]


def test_a_much_used_word_stays_cached_while_rare_ones_come_and_go():
    computed = []

    def compute(words):
        computed.extend(words)
        return np.zeros(len(words))

    cache = WordCache(compute, capacity=8)
    for number in range(100):
        cache(["the", f"rare{number}"])
    assert computed.count("the") == 1
