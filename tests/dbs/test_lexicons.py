import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.lexicons import (
    LANGUAGES,
    Lexicon,
    Standing,
    base_forms,
    fold,
    inflect,
    shipped,
)
from dbs.lexicons.added import compile_hints
from dbs.lexicons.keywords import SETS_FILE, compile_keywords

CZECH = next(language for language in LANGUAGES if language.code == "cs")
keys = st.text("ab ", min_size=1, max_size=5).filter(lambda key: key == " ".join(key.split()))


@given(st.dictionaries(keys, st.integers(1, 255)), st.lists(keys))
def test_a_lexicon_answers_like_a_dictionary(entries, asked):
    lexicon = Lexicon.build(entries)
    assert list(lexicon.look_up(asked)) == [entries.get(key, 0) for key in asked]
    for key in asked:
        assert lexicon.continues(key) == any(each.startswith(f"{key} ") for each in entries)


def test_a_lexicon_in_use_survives_being_built_again(tmp_path):
    Lexicon.build({f"word{number}": 7 for number in range(5_000)}).save(tmp_path / "words")
    in_use = Lexicon.open(tmp_path / "words")
    Lexicon.build({"other": 1}).save(tmp_path / "words")
    assert in_use.value("word4999") == 7


def test_the_shipped_keywords_are_those_of_the_language_folders():
    sets, keywords = compile_keywords()
    assert sets == json.loads(SETS_FILE.read_bytes())
    assert sorted(keywords.trie) == sorted(shipped("keywords").trie)
    assert (keywords.values == shipped("keywords").values).all()
    assert np.array_equal(compile_hints().values, shipped("hints").values)


@pytest.mark.parametrize(
    ("lexicon", "key"),
    [("given_names", "zdenek"), ("surnames", "lindqvist"), ("places", "usti nad labem")],
)
def test_well_known_names_are_common(lexicon, key):
    assert shipped(lexicon).value(key) == Standing.COMMON


@pytest.mark.parametrize(
    ("name", "gender", "case", "inflected"),
    [
        ("Hájek", "m", "dat", "Hájkovi"),
        ("Pavel", "m", "ins", "Pavlem"),
        ("Černý", "m", "gen", "Černého"),
        ("Lenka", "f", "loc", "Lence"),
        ("Malá", "f", "acc", "Malou"),
    ],
)
def test_czech_names_inflect_and_are_known_again(name, gender, case, inflected):
    assert inflect(name, CZECH, gender, case) == inflected
    assert fold(name) in base_forms(fold(inflected))
