import random
from base64 import encodebytes
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import iban, luhn
from stdnum.cz import bankaccount

from tests.extractors.reading import quick, read
from tests.extractors.rewriting.copies import copy_of

NAMES = [
    ("NOVAK", "JAN"),
    ("DE WIT", "ANNELIES"),
    ("LINDQVIST", "BO"),
    ("ŠŤASTNÁ", "EVA MARIE"),
    ("OKAFOR", "THOMAS"),
    ("BERG", "PER"),
    ("MARSH", "HELEN"),
]
CHANCE = random.Random(7)
BORN = [f"19{CHANCE.randint(55, 99)}-{CHANCE.randint(1, 12):02}-{day}" for day in range(11, 18)]
PAY = [f"{CHANCE.randrange(20_000, 90_000)}00".zfill(9) for _ in NAMES]


def digits(count: int) -> str:
    return "".join(CHANCE.choices("0123456789", k=count))


def birth_number(born: str) -> str:
    start = int(born.replace("-", "")[2:] + digits(4))
    return str(start - start % 11)


def personnummer(born: str) -> str:
    start = born.replace("-", "")[2:] + digits(3)
    return f"19{start}{luhn.calc_check_digit(start)}"


def dutch_iban(_: str) -> str:
    account = f"INGB{digits(10)}"
    return f"NL{iban.calc_check_digits(f'NL00{account}')}{account}"


def staff(*columns: list[str]) -> list[str]:
    return [
        f"{417 + 13 * at:06}{family:14}{given:10}{''.join(rest)}"
        for at, ((family, given), *rest) in enumerate(zip(NAMES, *columns, strict=True))
    ]


def rows_of(text: str, name: str = "PAY.DAT") -> list[list[str]]:
    reading = read(text.encode(), name)
    assert (reading.format, reading.gaps) == ("fixed_width", [])
    tables = [block for block in reading.blocks if block.headers is not None]
    assert {block.headers for block in tables} == {()}
    return [line.split("\t") for block in tables for line in block.text.splitlines()]


DATES = [born.replace("-", "") for born in BORN]
LINES = staff(DATES, PAY)
ROWS = [
    [line[:6], *name, born, pay]
    for line, name, born, pay in zip(LINES, NAMES, BORN, PAY, strict=True)
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
@pytest.mark.parametrize("name", ["PAY.DAT", "pay.txt"])
def test_touching_fields_are_cut_into_columns(line_end, name):
    assert rows_of(line_end.join(LINES) + line_end, name) == ROWS


@pytest.mark.parametrize("number", [birth_number, personnummer, dutch_iban])
def test_a_number_with_a_check_digit_is_cut_out_of_a_run(number):
    numbers = [number(born) for born in BORN]
    lines = staff([digits(3) for _ in NAMES], numbers, [digits(5) for _ in NAMES])
    assert [row[4] for row in rows_of("\n".join(lines))] == numbers


def test_a_czech_account_is_given_with_its_slash():
    numbers = (str(number) for number in range(2400717000, 2400999999, 997))
    accounts = [f"{x}/0800" for x in numbers if bankaccount.is_valid(f"{x}/0800")][: len(NAMES)]
    lines = staff([account.replace("/", "") for account in accounts], PAY)
    assert [row[3] for row in rows_of("\n".join(lines))] == accounts


def test_positions_may_count_bytes():
    names = ["Jana Dlouhá", "Šťastný Vít", "Bo Ek", "Åsa Öberg"]
    data = b"".join(b"%06d%-16s19840309\n" % (at, name.encode()) for at, name in enumerate(names))
    assert [row[1:] for row in rows_of(data.decode())] == [[name, "19840309"] for name in names]
    copy, _ = copy_of(data, "a.dat")
    assert copy.splitlines()[0] == "000000Eva Řezáčová19840309".encode()
    assert copy.splitlines()[1:] == data.splitlines()[1:]


def test_a_header_and_a_trailer_stay_text():
    header, trailer = "H20240309LAKESIDE BAKERY".ljust(48), "T000007000031200000".ljust(48)
    text = "\n".join([header, *(f"D{line}" for line in LINES), trailer])
    assert [row[-4:] for row in rows_of(text)] == [row[-4:] for row in ROWS]
    assert "H20240309LAKESIDE BAKERY\nT000007000031200000\n" in read(text.encode(), "a").text


def test_the_records_of_one_person_share_a_row():
    streets = ["HUSOVA 12", "DORPSSTRAAT 4", "LILLA GATAN 118", "NA PORICI 7", "MILL LANE 2"]
    homes = [f"02{line[:6]}{street:20}BRNO" for line, street in zip(LINES, streets, strict=False)]
    text = "".join(f"01{line}\n{home}\n" for line, home in zip(LINES, homes, strict=False))
    rows = rows_of(text)
    assert [(row[1], row[-2], row[-1]) for row in rows] == [
        (family, street, "BRNO") for (family, _), street in zip(NAMES, streets, strict=False)
    ]


def test_flags_amounts_and_trimmed_lines():
    sexes, amounts = "MFMFMMF", ["950", "12", "31500", "7", "88", "41", "15"]
    lines = [
        f"NV{10417 + at}{sex}{family:12}{amount:>7}{born[8:]}{born[5:7]}{born[:4]}{given}"
        for at, ((family, given), sex, amount, born) in enumerate(
            zip(NAMES, sexes, amounts, BORN, strict=True)
        )
    ]
    year, month, day = BORN[2].split("-")
    expected = ["NV10419", "M", "LINDQVIST", "31500", f"{day}/{month}/{year}", "BO"]
    assert rows_of("\n".join(lines))[2] == expected


def test_a_long_file_is_cut_to_its_last_line():
    assert rows_of("\n".join(LINES * 286)) == ROWS * 286


@quick
@given(st.lists(st.text("09AŽ -,\t", max_size=60), max_size=4), st.integers(4, 7))
def test_no_character_is_lost(strays, position):
    text = "\n".join([*LINES[:position], *strays, *LINES[position:], *LINES])
    shown = read(text.encode(), "a.dat").text
    assert all(shown.count(character) == text.count(character) for character in "0123456789AŽ,")


def test_a_copy_keeps_its_columns():
    lines = [
        f"{417 + at:06}{name:12}19840309" for at, name in enumerate(["Jana", "Peter Quill", "Bo"])
    ]
    copy, result = copy_of("\r\n".join(["HJana", *lines]).encode(), "a.dat")
    assert result.ending is None
    assert copy.decode().split("\r\n") == [
        "HEva ",
        "000417Eva         19840309",
        "000418<PERSON-2>  19840309",
        lines[2],
    ]


BYTES = random.Random(1).randbytes(640)
NOT_RECORDS = {
    "prose": "Order 20240309  was sent to the depot  on time.\nSo was 20240310  and the rest.\n"
    * 9,
    "code": Path(__file__).read_text("utf-8"),
    "constants": "".join(f"#define {name:12} 0x{at:08}UL\n" for at, (name, _) in enumerate(NAMES)),
    "log": "".join(
        f"20240309 09:15:{at:02} {name:10} job 00041{at}  ok\n"
        for at, (name, _) in enumerate(NAMES)
    ),
    "hex dump": "".join(
        f"{at:08x}  {BYTES[at : at + 16].hex(' ')}  ....abc.\n" for at in range(0, 640, 16)
    ),
    "hashes": "".join(f"{BYTES[at : at + 20].hex()}  file{at}.txt\n" for at in range(0, 640, 20)),
    "base64": encodebytes(BYTES).decode(),
    "figures": "".join(f"{at:8}  {at * 77777:12}  {at / 7:10.6f}\n" for at in range(30)),
    "report": "Number Family name   Given     Born\n".replace(" F", "  F") + "\n".join(LINES),
    "padded csv": "".join(
        f"{417 + at:06},{name:12},19840309\n" for at, (name, _) in enumerate(NAMES)
    ),
    "one line": "Dear all,   the depot closes at 1600 on 20240309.   " * 9,
}


@pytest.mark.parametrize("kind", NOT_RECORDS)
def test_other_text_stays_text(kind):
    assert read(NOT_RECORDS[kind].encode(), "a.dat").format == "text"
