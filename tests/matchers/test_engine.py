"""The engine, against a reference that goes a word at a time."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from matchers.checks import Contains
from matchers.conditions import Is
from matchers.engine import Direction, Matcher, match
from tests.matchers.verticals import untagged

# A word's letters say what it is: a pivot, one to grow over, a split, taken, or valid.
WORDS = ["o", "g", "p", "pg", "gs", "pgs", "s", "t", "pgt", "gv", "pgv"]


def having(letter):
    return Is(" ".join(word for word in WORDS if letter in word))


def reference(words, matcher, needs_valid):
    def reach(edge, onwards):
        for word in onwards:
            pair = (word, word - onwards.step)
            barred = "s" in words[max(pair)] or "t" in words[word]
            if barred or abs(word - edge) > matcher.tolerance + 1:
                break
            edge = word if "g" in words[word] else edge
        return edge

    free, forwards, backwards = 0, *(way in matcher.direction for way in Direction)
    for pivot, word in enumerate(words):
        if "p" in word and "t" not in word and pivot >= free:
            last = reach(pivot, range(pivot + 1, min(len(words), pivot + matcher.most) * forwards))
            floor = max(free, last - matcher.most + 1) if backwards else pivot
            first, free = reach(pivot, range(pivot - 1, floor - 1, -1)), last + 1
            if (
                free - first >= matcher.least
                and "".join(words[first:free]).count("v") >= needs_valid
            ):
                yield first, last


def found(words, needs_valid=0, **declaration):
    matcher = Matcher(
        label="X",
        pivot=having("p"),
        grow=having("g"),
        split=having("s"),
        valid=Contains(having("v"), needs_valid),
        **declaration,
    )
    taken = sum(1 << place for place, word in enumerate(words) if "t" in word)
    spans = match(matcher, untagged(" ".join(words)), taken)
    return matcher, list(zip(spans.firsts, spans.lasts, strict=True)) if spans else []


texts = st.lists(st.sampled_from([*WORDS, "g", "g", "o"]), max_size=40)
declarations = st.fixed_dictionaries(
    {
        "direction": st.sampled_from([Direction.FORWARDS, Direction.BACKWARDS, Direction.BOTH]),
        "tolerance": st.integers(0, 3),
        "least": st.integers(1, 3),
        "most": st.integers(1, 9),
    }
)


@settings(max_examples=600)
@given(texts, declarations, st.integers(0, 3))
@example([], {}, 0)
def test_agrees_with_the_reference(words, declaration, needs_valid):
    matcher, spans = found(words, needs_valid, **declaration)
    assert spans == list(reference(words, matcher, needs_valid))


@given(texts, declarations)
def test_entities_are_apart_and_of_the_right_make(words, declaration):
    _, spans = found(words, **declaration)
    covered = [word for first, last in spans for word in range(first, last + 1)]
    assert covered == sorted(set(covered))
    for first, last in spans:
        inside = words[first : last + 1]
        assert declaration["least"] <= len(inside) <= declaration["most"]
        assert any("p" in word for word in inside)
        assert all({"p", "g"} & set(word) for word in (inside[0], inside[-1]))
        assert not any("t" in word for word in inside)


def test_crosses_as_many_words_as_it_tolerates_and_never_ends_on_one():
    words = ["g", "o", "o", "p", "o", "g", "o"]
    assert found(words, tolerance=0)[1] == [(3, 3)]
    assert found(words, tolerance=1)[1] == [(3, 5)]
    assert found(words, tolerance=2)[1] == [(0, 5)]


def test_grows_only_in_its_direction():
    words = ["g", "p", "g"]
    assert found(words, direction=Direction.FORWARDS)[1] == [(1, 2)]
    assert found(words, direction=Direction.BACKWARDS)[1] == [(0, 1)]


def test_adjacent_entities_are_split_at_a_split_or_at_their_greatest_length():
    assert found(["pg", "pg", "pgs", "pg"])[1] == [(0, 1), (2, 3)]
    assert found(["pg"] * 5, most=2)[1] == [(0, 1), (2, 3), (4, 4)]
