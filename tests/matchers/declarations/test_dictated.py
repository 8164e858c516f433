"""Numbers in spoken words, or a digit at a time. What is to be found stands in ⟦brackets⟧."""

import re
from pathlib import Path

import pytest

import scanner
from dbs.lexicons.numbers import number_words
from scanner.canonical_forms import canonical
from scanner.reading.masking import mask

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
CARD = "four five three nine one four eight eight zero three four three six four six seven"
CARDS = [
    f"Caller: Right, it's ⟦{CARD}⟧ and that's all.",
    "Oh, ⟦four five three nine, uh, one four double eight, oh three four three,"
    " six four six seven⟧. Oh nine twenty-eight.",
    "⟦Forty-five thirty-nine, fourteen eighty eight,\n"
    "zero three forty-three, sixty-four sixty-seven⟧",
    "[00:01:12] A: ⟦four five three nine⟧\n[00:01:15] B: Yes.\n"
    "[00:01:16] A: ⟦one four eight eight⟧\n"
    "[00:01:19] B: Go on.\n[00:01:21] A: ⟦oh three four three, six four six seven⟧",
    f"It is ⟦{CARD}⟧. ⟦{CARD}⟧?",
    "⟦vier vijf drie negen één vier acht acht nul drie vier drie vierenzestig zevenenzestig⟧",
    "⟦fyra fem tre nio, ett fyra åtta åtta, noll tre fyra tre, sex fyra sex sju⟧, ett ögonblick",
    "Je to ⟦čtyři pět tři devět, jedna čtyři osm osm, nula tři čtyři tři, šest čtyři šest sedm⟧.",
    "which card?\nthe blue one\n⟦4 5 3 9 1 4 8 8 0 3 4 3 6 4 6 7⟧",
    "my card is ⟦4, 5, 3, 9, 1, 4, 8, 8, 0, 3, 4, 3, 6, 4, 6, 7⟧ thanks",
    "1\n00:00:01,200 --> 00:00:04,000\nMy card number is ⟦4539 1488 0343⟧\n\n"
    "2\n00:00:04,000 --> 00:00:07,500\n⟦6467⟧, until May 2031.",
    "[03/04/2031, 14:02] Ada: card no ⟦4539 1488⟧\n[03/04/2031, 14:03] Ada: ⟦0343 6467⟧",
    "card ⟦4.5.3.9.1.4.8.8.0.3.4.3.6.4.6.7⟧",
    "card ⟦4539.1488.0343.6467⟧",
    "card: ⟦45 39 14 88 03 43 64 67⟧",
    "card no ⟦4539, 1488, 0343, 6467⟧",
]
IDS = [
    "Your social security number?\nSure. ⟦Five three six, nine zero, four three double nine⟧.",
    "My National Insurance number is ⟦J G one zero three seven five nine A⟧.",
    "NHS number? ⟦four eight five, seven seven seven, three four five seven⟧",
    "Mijn BSN is ⟦een negen drie, zeven vier zes, nul een drie⟧.",
    "bsn ⟦1, 9, 3, 7, 4, 6, 0, 1, 3⟧",
    "Ditt personnummer?\n⟦Åttioåtta noll tre tjugo, streck, noll noll sexton⟧.",
    "Rodné číslo mám ⟦sedmdesát jedna nula tři devatenáct lomeno dvacet sedm čtyřicet pět⟧.",
    "My PESEL is ⟦double four zero five one four zero one three five nine⟧.",
]
NEITHER = [
    f"The tracking number is {CARD}.",
    f"My card number is {CARD.replace('seven', 'eight')}.",
    "The test card is four two four two four two four two four two four two four two four two.",
    "Card number, last digits:\n- 4539\n- 1488\n- 0343\n- 6467\n- 2210\n- 7781\n- 9034",
    "national ID tools: zlib 4.4.0, tar 5.1.4, sed 0.1, awk 3.5.9, and gcc 1.2.3.4",
    "Scores: 4 5 3 9 1 4 8 8 0 3 4 3 6 4 6 7",
    "card," + ",".join("abcdefghijklmnop") + "\nyes," + ",".join("4539148803436467") + "\n",
    "Five three six, nine zero, four three double nine.",
    "Social security: one two three four five six seven eight nine.",
]


def found(text):
    return [each for each in scanner.find_entities(text) if each.label in ("CARD", "NATIONAL_ID")]


@pytest.mark.parametrize(
    ("label", "case"), [("CARD", each) for each in CARDS] + [("NATIONAL_ID", each) for each in IDS]
)
def test_a_dictated_number_is_found_whole(label, case):
    entities = found(MARKED.sub(r"\1", case))
    assert [(each.label, each.text) for each in entities] == [
        (label, each) for each in MARKED.findall(case)
    ]


@pytest.mark.parametrize("text", NEITHER)
def test_other_digits_are_nobodys(text):
    assert found(text) == []


@pytest.mark.parametrize("gap", [" ", ", ", "\n", ". "])
def test_counting_is_no_number(gap):
    counting = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    assert found(gap.join(counting.split())) == []


def test_a_listener_may_repeat_each_group():
    groups = re.findall(r"(?:\w+ ?){4}\b", CARD)
    assert len(found("".join(f"A: {each}\nB: {each}, yes\n" for each in groups))) == 4


def test_no_word_is_both_a_digit_and_a_pause():
    assert number_words().fillers.isdisjoint(number_words().figures)


def test_it_is_kept_and_masked_as_its_figures():
    assert canonical("CARD", CARD) == "4539148803436467"
    assert mask("CARD", CARD) == "***6467"


@pytest.mark.parametrize("mode", ["tag", "pseudonym"])
def test_redaction_removes_every_one(mode, tmp_path):
    drive = tmp_path / "drive"
    drive.mkdir()
    for number, case in enumerate(CARDS + IDS):
        (drive / f"{number}.txt").write_text(MARKED.sub(r"\1", case), "utf-8")
    settings = scanner.Settings(ocr=False, workers=1, key_file=tmp_path / "key")
    outcomes = list(
        scanner.redact([drive], tmp_path / "out", settings, mode=mode, any_language=True)
    )
    assert len(outcomes) == len(CARDS + IDS)
    for outcome in outcomes:
        copy = Path(outcome.copy).read_text("utf-8")
        values = MARKED.findall((CARDS + IDS)[int(Path(outcome.path).stem)])
        assert not [each for each in values if each[:20] in copy or each[-14:] in copy], copy
