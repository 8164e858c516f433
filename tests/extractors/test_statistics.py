"""SPSS, Stata and SAS data sets."""

from datetime import date

import pytest

from tests.extractors.reading import read
from tests.extractors.samples.spss import data_set

CASES = {
    "v1": ["Ilse Brandt", "Otto Lenz"],
    "v2": [date(1981, 4, 17), None],
    "v3": [2, 7],
}
LABELS = ["Name", "Date of birth", None]
WRITERS = [
    ("sav", {}),
    ("sav", {"row_compress": True}),
    ("sav", {"compress": True}),
    ("por", {}),
    ("dta", {}),
    ("dta", {"version": 10}),
    ("xport", {}),
    ("xport", {"file_format_version": 5}),
]


@pytest.mark.parametrize(("writer", "options"), WRITERS)
def test_cases_stand_under_the_labels_of_their_variables(writer: str, options: dict) -> None:
    reading = read(data_set(writer, CASES, column_labels=LABELS, **options), "survey")
    block = reading.block_with("Ilse")
    assert (block.text, reading.gaps) == ("Ilse Brandt\t1981-04-17\t2\nOtto Lenz\t\t7\n", [])
    assert "|".join(block.headers).lower() == "name (v1)|date of birth (v2)|v3"


@pytest.mark.parametrize("writer", ["sav", "dta"])
def test_codes_give_way_to_their_labels_and_unused_ones_are_hidden(writer: str) -> None:
    labels = {"v3": {1: "Epilepsy", 2: "Asthma"}}
    reading = read(data_set(writer, CASES, variable_value_labels=labels), "survey")
    assert "Ilse Brandt\t1981-04-17\tAsthma\nOtto Lenz\t\t7\n" in reading.text
    assert reading.parts["value labels"] == "Epilepsy\n"
    assert reading.place_of("Epilepsy").hidden


@pytest.mark.parametrize(("writer", "options"), WRITERS)
@pytest.mark.parametrize("count", [8, 10])
def test_batches_lose_and_repeat_no_case(
    monkeypatch: pytest.MonkeyPatch, writer: str, options: dict, count: int
) -> None:
    monkeypatch.setattr("extractors.data.statistics.BATCH_CELLS", 3)
    cases = [f"case {number}" for number in range(count)]
    reading = read(data_set(writer, {"note": cases}, **options), "survey")
    assert (reading.text.splitlines()[1:], reading.gaps) == (cases, [])


@pytest.mark.parametrize("writer", ["sav", "xport"])
def test_a_wrong_encoding_costs_no_case(writer: str) -> None:
    data = data_set(writer, {"name": ["Jorg Lenz"]}).replace(b"Jorg", b"J\xf6rg")
    assert "Jörg Lenz" in read(data, "survey").text


def test_every_data_set_of_a_transport_file_is_read() -> None:
    first, second = (data_set("xport", {"name": [name]}) for name in CASES["v1"])
    reading = read(first + second[240:], "trial.xpt")
    assert (reading.place_of("Otto Lenz").members, reading.gaps) == (("data set 2",), [])
    assert "HEADER" not in reading.text
