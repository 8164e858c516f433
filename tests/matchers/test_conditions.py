import pytest
from hypothesis import given
from hypothesis import strategies as st

from matchers import conditions
from matchers.conditions import After, Before, Found, Inside, Is, Keyword, Listed, Sharing, Under
from matchers.declarations import MATCHERS
from matchers.marks import Marker
from matchers.notation import parse
from matchers.word_list import WordList
from tests.matchers.verticals import untagged, words_where


def test_after_and_before_reach_so_far_and_stop_at_unless():
    assert words_where(After(Is("k"), 2), "a k b c d") == ["b", "c"]
    assert words_where(Before(Is("k"), 2), "a b c k d") == ["b", "c"]
    assert words_where(After(Is("k"), 9, Is("c")), "k b c d") == ["b", "c"]


@given(st.lists(st.sampled_from(["k", "u", "ku", "o", "o"]), max_size=90), st.integers(-1, 99))
def test_after_and_before_agree_with_a_search_word_by_word(words, within):
    def follows(text):
        return [
            any(
                "k" in text[other] and "u" not in "".join(text[other + 1 : word])
                for other in range(max(0, word - within), word)
            )
            for word in range(len(text))
        ]

    vertical, parts = untagged(" ".join(words)), (Is("k ku"), within, Is("u ku"))
    assert vertical.where(After(*parts)).tolist() == follows(words)
    assert vertical.where(Before(*parts)).tolist() == follows(words[::-1])[::-1]


@given(st.lists(st.lists(st.sampled_from("koo"), max_size=9), max_size=12))
def test_sharing_takes_in_whole_lines_and_no_more(lines):
    sharing = untagged("\n".join(map(" ".join, lines))).where(Sharing("line", Is("k")))
    assert sharing.tolist() == ["k" in line for line in lines for _ in line]


def test_a_condition_on_entities_is_worked_out_again_when_more_are_found():
    vertical, condition = untagged("a b c"), After(Found("CODE")) & ~Is("a")
    assert not vertical.where(condition).any()
    vertical.add_found("CODE", 0b010)
    assert vertical.where(condition).tolist() == [False, False, True]


def test_a_sentence_does_not_end_at_a_title_or_a_wrapped_line():
    text = "First one. Then Dr. Who went\nhome today. Last"
    assert words_where(Sharing("sentence", Is("who")) & Is("first then home last"), text) == [
        "Then",
        "home",
    ]


@pytest.mark.parametrize("name", ["Dvořák", "DVORAK", "dvořákovi", "Dvor\u030cáka"])
def test_lexicons_see_through_case_diacritics_and_inflection(name):
    assert words_where(Listed("surnames", "common"), f"{name} xqzw") == [name]


def test_a_phrase_marks_all_its_words():
    assert words_where(Keyword("birth"), "the Date of  Birth of it") == ["Date", "of", "Birth"]


def test_a_keyword_is_not_an_everyday_word_of_another_language_or_accent():
    assert words_where(Keyword("gender"), "det var inte min far och jag får inte gå") == ["far"]
    assert words_where(Keyword("gender"), "it was not very far from the station") == []


@pytest.mark.parametrize("separator", ["\t", ";", " | ", ",", "    "])
def test_a_typed_table_has_columns_whatever_its_separator(separator):
    rows = [["Item", "dateOfBirth", "Size"], ["a", "b", "c"], ["d", "e", "f"]]
    text = "A title\n\n" + "\n".join(map(separator.join, rows))
    assert words_where(Under("birth") & ~Is("; | ,"), text) == ["b", "e"]


def test_a_word_list_takes_the_longest_entry_in_any_case_form():
    staff = WordList("staff", ["Jan", "Jan Novák", "Novák Sport"])
    assert words_where(Inside(staff), "dejte to Janu Novákovi sport") == ["Janu", "Novákovi"]


@pytest.mark.parametrize("matcher", MATCHERS, ids=lambda matcher: f"{matcher.label} {matcher.kind}")
def test_every_shipped_condition_prints_as_what_it_can_be_read_from(matcher):
    for expression in (matcher.pivot, matcher.grow, matcher.split):
        markers = {part.name: part for part in expression.parts() if isinstance(part, Marker)}
        assert repr(parse(repr(expression), conditions, markers)) == repr(expression)
