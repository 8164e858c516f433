import csv
from io import BytesIO, StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import BLOCK_CHARACTERS, Status, extract, locate
from extractors.spots import column_letters
from extractors.tables.header_row import find_header
from tests.extractors.reading import quick, read

HEADERS = ("Jméno", "Město", "Částka")
ROWS = [HEADERS, ("Dvořák, Jiří", "Třebíč", "1,50"), ("Šťastná, Růžena", "", "20,00")]
BODY = "Dvořák, Jiří\tTřebíč\t1,50\nŠťastná, Růžena\t\t20,00\n"


def as_csv(rows=ROWS, **dialect) -> str:
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding", "cell"),
    [
        (as_csv(), "utf-8", "B2"),
        (as_csv(), "utf-8-sig", "B2"),
        (as_csv(delimiter=";"), "cp1250", "B2"),
        (as_csv(delimiter="\t"), "utf-16", "B2"),
        (as_csv(delimiter="|", quoting=csv.QUOTE_ALL), "utf-8", "B2"),
        (as_csv(lineterminator="\r"), "utf-8", "B2"),
        (as_csv().rstrip(), "utf-8", "B2"),
        ("sep=:\r\n" + as_csv(delimiter=":"), "utf-8-sig", "B2"),
        ("Nájemníci, leden\n\n" + as_csv(delimiter=";"), "utf-8", "B4"),
        ("Nájemníci,,\nVytištěno,2024-03-01,\n,,\n" + as_csv(), "utf-8", "B5"),
    ],
)
def test_csv_as_people_save_it(text: str, encoding: str, cell: str) -> None:
    reading = read(text.encode(encoding), "tenants.csv")
    *above, body = reading.blocks
    assert (body.text, body.headers) == (BODY, HEADERS)
    assert above[-1].text.endswith("Jméno\tMěsto\tČástka\n")
    assert above[-1].headers == ()
    assert reading.place_of("Třebíč").spot == cell


@pytest.mark.parametrize(
    ("table", "header"),
    [
        ("Name|Town / Jana|Brno", 0),
        ("|Name|Born / 0|Jana|1984", 0),
        ("Name|Born|2023|2024 / Jana|1984|10|12", 0),
        ("Name|Born|Note / Jana|| / Petr||", 0),
        ("Staff / BSN / 111222333 / 123456782", 1),
        ("Author:|Jana / Name|Born / Petr|1979", 1),
        ("Printed|2024-03-01 / Name|Born / Petr|1979", 1),
        ("Report|Staff / Name|Town|Born / Petr|Brno|1979", 1),
        ("Jana|jana@example.org / Petr|petr@example.org", None),
        ("Name:|Jana / Town:|Brno / Born:|1984", None),
        ("1|2 / 3|4", None),
        ("Jana|Brno", None),
    ],
)
def test_header_row(table: str, header: int | None) -> None:
    assert find_header([row.split("|") for row in table.split(" / ")]) == header


def test_every_block_of_a_long_table_has_headers_and_whole_rows() -> None:
    rows = [("Name", "Row"), *((f"Person {number}", number) for number in range(2, 5000))]
    _, *body = read(as_csv(rows).encode(), "people.csv").blocks
    assert len(body) > 1
    for block in body:
        assert block.headers == ("Name", "Row")
        assert block.text.startswith(f"Person {block.first_line}\t")
        assert len(block.text) <= BLOCK_CHARACTERS


def test_a_huge_field_stays_one_cell() -> None:
    reading = read(as_csv([("Note", "Town"), ("word\n" * 50_000, "Brno")]).encode(), "notes.csv")
    assert reading.place_of("Brno").spot == "B2"


@pytest.mark.parametrize("rest", ["x" * 2000, '"' + "x\n" * 1000])
def test_an_endless_row_is_too_large(monkeypatch: pytest.MonkeyPatch, rest: str) -> None:
    monkeypatch.setattr("extractors.formats.csv.MAX_ROW_CHARACTERS", 1000)
    monkeypatch.setattr("extractors.formats.csv.SAMPLE_CHARACTERS", 100)
    previous_limit = csv.field_size_limit(1000)
    reading = read(f"Name,Town\nJana,Brno\n{rest}".encode(), "notes.csv")
    csv.field_size_limit(previous_limit)
    assert reading.unread == [(Status.TOO_LARGE, ())]
    assert "Jana\tBrno" in reading.text


@quick
@given(st.lists(st.lists(st.text('ař ,;"\t\n', max_size=6), max_size=30), max_size=6))
def test_each_cell_is_located_where_it_was_written(rows: list[list[str]]) -> None:
    written = {
        f"{column_letters(column)}{number}": cell.replace("\t", " ").replace("\n", " ")
        for number, row in enumerate(rows, 1)
        for column, cell in enumerate(row)
    }
    found: dict[str, str] = {}
    text = "sep=;\n" + as_csv(rows, delimiter=";", quoting=csv.QUOTE_ALL)
    for block in read(text.encode(), "any.csv").blocks:
        offsets = [offset for offset, letter in enumerate(block.text) if letter not in "\t\n"]
        for offset, place in zip(offsets, locate(block, offsets), strict=True):
            found[place.spot] = found.get(place.spot, "") + block.text[offset]
    assert filled(found) == filled(written)


def filled(cells: dict[str, str]) -> dict[str, str]:
    return {spot: text for spot, text in cells.items() if text.strip()}


def test_a_row_too_long_for_a_block_keeps_its_cells_and_headers():
    row = f"Jana,{'word ' * BLOCK_CHARACTERS},Brno\n"
    blocks = list(extract(BytesIO(f"name,note,town\n{row}".encode()), "a.csv").items)
    last = blocks[-1]
    assert max(len(block.text) for block in blocks) <= BLOCK_CHARACTERS
    assert last.headers[-1] == "town"
    assert [place.spot for place in locate(last, [last.text.index("Brno")])] == ["C2"]
