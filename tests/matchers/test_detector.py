import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchers.windows import WINDOW_CHARACTERS
from scanner import find_entities, inspect_file

FILLER = "The pump is checked and the filter is changed as the manual says. "


@settings(max_examples=60)
@given(
    st.lists(
        st.text(max_size=12)
        | st.sampled_from(
            ["Eva Nováková", "tel. 602 123 456", "\n", "\t", "a@b.cz", "\u200b", "Pe\xadtr"]
        )
    )
)
def test_entities_of_any_text_are_in_order_and_quote_it(pieces):
    text = " ".join(pieces)
    reached = 0
    for entity in find_entities(text, numbers=True):
        assert reached <= entity.start < entity.end
        assert text[entity.start : entity.end] == entity.text
        reached = entity.end


def test_nothing_is_lost_or_doubled_where_windows_meet():
    line = "Write to Margaret Holloway about IBAN GB82 WEST\n1234 5698 7654 32 today, and "
    count = 3 * WINDOW_CHARACTERS // len(line)
    found = [entity.text for entity in find_entities(line * count)]
    assert found.count("Margaret Holloway") == count
    assert found.count("GB82 WEST\n1234 5698 7654 32") == count


def test_a_name_found_once_is_found_later_in_the_file():
    text = f"Dear Mrs Imogen Thrupplewick,\n{FILLER * 1200}\nTotals: THRUPPLEWICK 12"
    assert [e.text for e in find_entities(text) if e.label == "PERSON"][-1] == "THRUPPLEWICK"


def test_a_name_found_once_is_found_earlier_in_the_file():
    rest = f"\n{FILLER * 3000}\nDear Mrs Imogen Thrupplewick,"
    assert len(rest) > 2 * WINDOW_CHARACTERS
    assert "PERSON" not in [entity.label for entity in find_entities("Totals: THRUPPLEWICK 12")]
    assert find_entities(f"Totals: THRUPPLEWICK 12{rest}")[0].label == "PERSON"


def test_a_texts_result_does_not_depend_on_what_was_read_before():
    text = "Hej Linnea! Ring Oskar Bergqvist på 070-123 45 67."
    before = find_entities(text)
    find_entities(FILLER * 50 + "Linnea AB, Oskar gatan")
    assert find_entities(text) == before != []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Please send the signed contract back by Friday.", "en"),
        ("Podepsanou smlouvu prosim poslete zpet do patku.", "cs"),
        ("Stuur het getekende contract uiterlijk vrijdag terug.", "nl"),
        ("Skicka tillbaka det undertecknade avtalet senast fredag.", "sv"),
        ("Bitte schicken Sie den unterschriebenen Vertrag spätestens Freitag zurück.", "de"),
        ("12 34 56", None),
    ],
)
def test_the_language_is_detected(tmp_path, text, language):
    (tmp_path / "note.txt").write_text(text, "utf-8")
    assert inspect_file(tmp_path / "note.txt").language == language
