"""The reading order of text that is known only by where it stands."""

import pytest

from extractors.text.layout import Box, Fragment, reading_order

ADDRESS = ["Jana Dlouhá", "Husova 12", "602 00 Brno"]


def side_by_side(*columns: list[str]) -> list[str]:
    fragments = [
        Fragment(text, Box(300 * column, 14 * row, 300 * column + 6 * len(text), 14 * row + 11))
        for column, lines in enumerate(columns)
        for row, text in enumerate(lines)
    ]
    return list(reading_order(fragments))


@pytest.mark.parametrize(
    "left",
    [
        ["Joost de Vries", "Kerkstraat 4", "8011 AB Zwolle"],
        ["Åsa Öberg", "Storgatan 1", "352 31 Växjö", "Sverige"],
        ["Ann Lee", "4 Mill Lane", "Leeds LS1 4AB"],
    ],
)
def test_addresses_side_by_side_stay_whole(left: list[str]) -> None:
    assert side_by_side(left, ADDRESS) == [*left, *ADDRESS]


@pytest.mark.parametrize(
    "left", [["Name", "Street", "Town"], ["602 00 Brno", "110 00 Praha", "301 00 Plzeň"]]
)
def test_forms_and_tables_are_read_across(left: list[str]) -> None:
    assert side_by_side(left, ADDRESS) == list(map("\t".join, zip(left, ADDRESS, strict=True)))
