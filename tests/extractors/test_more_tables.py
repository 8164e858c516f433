"""Tables that follow one another, and JSON whose rows are lists of bare values."""

import json

import pytest

from tests.extractors.reading import read
from tests.files import xlsx_file

PARTS = [("part", "count"), ("bolt", 8), ("nut", 12), ("washer", 30)]
NAMES = ["id", "name", "born"]
ROWS = [[1, "Åsa Öberg", "1984-03-09"], [2, "Ivo Holm", None], [3, "Eva Lind", "1979-11-23"]]


def as_csv(rows):
    return "\n".join(",".join(str(cell or "") for cell in row) for row in rows).encode()


@pytest.mark.parametrize("between", [[()], [(), ("Staff",)], [(), ("Staff",), ()]])
@pytest.mark.parametrize("second", [[NAMES, *ROWS], [("name", "town"), ("Åsa Öberg", "Lund")]])
def test_each_table_on_a_sheet_has_its_own_header(between, second):
    rows = [*PARTS, *between, *second]
    for reading in read(as_csv(rows), "a.csv"), read(xlsx_file({"Sheet": rows}), "a.xlsx"):
        assert tuple(filter(None, reading.block_with("washer").headers)) == PARTS[0]
        assert reading.block_with("Åsa").headers == tuple(second[0])
        assert reading.place_of("Åsa").spot[1:] == str(len(PARTS) + len(between) + 2)


@pytest.mark.parametrize(
    "more",
    [
        [("screw", "none"), ("rivet", 4)],
        [("Small parts",), ("screw", 9), ("rivet", 4)],
        [("screw", ""), ("rivet", "")],
    ],
)
def test_an_empty_row_alone_does_not_end_a_table(more):
    assert read(as_csv([*PARTS, (), *more]), "a.csv").block_with("rivet").headers == PARTS[0]


@pytest.mark.parametrize(
    "data",
    [
        {"columns": NAMES, "index": [0, 1, 2], "data": ROWS},
        {"rows": ROWS, "headers": NAMES},
        {"columns": [{"name": name, "type": "text"} for name in NAMES], "rows": ROWS},
        {"result": {"fields": NAMES, "values": ROWS * 9000}},
        {"columns": NAMES, "data": ROWS[2:]},
        [NAMES, *ROWS * 9000],
    ],
    ids=["split", "names last", "typed columns", "long", "one row", "names first"],
)
def test_lists_of_values_are_rows_under_their_columns(data):
    reading = read(json.dumps(data).encode(), "a.json")
    blocks = [block for block in reading.blocks if "Eva Lind" in block.text]
    assert {block.headers for block in blocks} == {tuple(NAMES)}
    assert reading.text.count("3\tEva Lind\t1979-11-23\n") == json.dumps(data).count("Eva Lind")
