"""Payment cards of each scheme, and values that touch a script without spaces."""

import pytest
from stdnum import luhn

from tests.matchers.verticals import texts_of


def card(prefix, length):
    stem = (prefix + "48291373650192847")[: length - 1]
    return stem + luhn.calc_check_digit(stem)


def grouped(number, gap=" "):
    return gap.join(number[at : at + 4] for at in range(0, len(number), 4))


VISA = card("45", 16)


@pytest.mark.parametrize(
    "number",
    [
        *(card(prefix, 16) for prefix in ("30", "36", "38", "81")),
        *(card(prefix, 19) for prefix in ("45", "35", "62", "67", "81")),
    ],
)
def test_a_card_is_found_whole_with_or_without_groups(number):
    assert texts_of("CARD", f"Card number {number}.") == [number]
    for written in (grouped(number), grouped(number, "-")):
        assert texts_of("CARD", f"Use {written} for this.") == [written]


def test_unionpay_is_found_in_its_two_groups():
    number = card("62", 19)
    written = f"{number[:6]} {number[6:]}"
    assert texts_of("CARD", f"Use {written} for this.") == [written]


def test_a_security_code_is_no_part_of_the_card():
    code = next(code for code in ("123", "124") if not luhn.is_valid(VISA + code))
    assert texts_of("CARD", f"Use {grouped(VISA)} {code} for this.") == [grouped(VISA)]


@pytest.mark.parametrize(
    "text", [f"Card number {card('82', 16)}", f"订单 invoice {VISA}号", f"卡号{int(VISA) + 1}请"]
)
def test_other_numbers_are_no_cards(text):
    assert texts_of("CARD", text) == []


@pytest.mark.parametrize(
    "sentence",
    ["请用{}付款", "番号：{}。", "ナンバー{}です", "번호는{}입니다", "เลขที่{}ครับ", "ارسل الى{}غدا"],
)
@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("CARD", VISA),
        ("CARD", grouped(VISA)),
        ("IBAN", "NL91ABNA0417164300"),
        ("EMAIL", "mei.lin@post.example"),
        ("PHONE", "+31 6 1234 5678"),
        ("IP", "192.0.2.17"),
        ("URL", "https://post.example/a"),
    ],
)
def test_a_value_ends_where_a_caseless_script_begins(sentence, label, value):
    assert texts_of(label, sentence.format(value)) == [value]
