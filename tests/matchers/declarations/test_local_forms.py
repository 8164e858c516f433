import pytest

from matchers.declarations.local_forms import IN_POSTCODE
from matchers.roster import Roster
from scanner import inspect_file
from scanner.detection import load_detector
from scanner.settings import Settings

DANISH = "Du kan altid fange mig på {}, hvis der opstår spørgsmål efter mødet."
POLISH = "Przesyłkę proszę wysłać jeszcze dzisiaj do {} Warszawa, będziemy czekać."
ENGLISH = "The machine showed {} and then it stopped for the rest of the day."


@pytest.mark.parametrize(("text", "phones"), [(DANISH, ["28 41 57 93"]), (ENGLISH, [])])
def test_a_languages_form_of_phone_number_counts_in_its_own_text(tmp_path, text, phones):
    (tmp_path / "a.txt").write_text(text.format("28 41 57 93"), "utf-8")
    entities = inspect_file(tmp_path / "a.txt").entities
    assert [each.text for each in entities if each.label == "PHONE"] == phones


@pytest.mark.parametrize(("text", "words"), [(POLISH, 3), (ENGLISH, 0)])
def test_a_languages_form_of_postcode_counts_in_its_own_text(text, words):
    vertical = load_detector(Settings()).vertical(text.format("00-950"), Roster())
    assert vertical.where(IN_POSTCODE).sum() == words
