import pytest

from tests.extractors.reading import read
from tests.extractors.rewriting.copies import copy_of
from tests.extractors.samples.bank_file import NACHA_HEADER, nacha_payment, record

NAME = "Jana Dlouhá"
ACCOUNT = "4417209315"
IBAN = "NL20INGB0001234567"
# For each layout: its first records, those of one payment, and what that payment must say.
FILES = {
    "nacha": (
        [NACHA_HEADER],
        [nacha_payment(NAME, ACCOUNT)],
        {"payee.bank account number": ACCOUNT},
    ),
    "bacs": (
        [label.ljust(80) for label in ("VOL1000417", "HDR1A", "HDR2F", "UHL1 24069")],
        [record(100, {1: "3096174417209309920451177310264", 36: "00000284150MILL LTD", 83: NAME})],
        {"payee.sort code": "309617", "payee.bank account number": "44172093"},
    ),
    "bankgirot salaries": (
        [record(80, {1: "01240309  LÖN", 60: "SEK4711170009902346"})],
        [record(80, {1: "35240325", 13: f"584100{ACCOUNT}000002841500", 69: NAME})],
        {"payment date": "2024-03-25", "employee.salary": "000002841500"},
    ),
    "bankgirot suppliers": (
        [record(80, {1: "110009902346240309LEVERANTÖRSBETALNINGAR"})],
        [
            f"40000000001 584100{ACCOUNT}",
            f"26000000001 {NAME}",
            record(80, {1: "14", 38: "7" * 12}),
        ],
        {"payee.name": NAME, "payee.bank account number": f"584100{ACCOUNT}"},
    ),
    "bgmax": (
        [record(80, {1: "01BGMAX", 23: "0120240309173035010331P"})],
        ["200003783511", f"26{NAME}", record(80, {1: "27Storgatan 2", 38: "12345"}), "28Lund"],
        {"payer.name": NAME, "payer.postcode": "12345", "payer.town": "Lund"},
    ),
    "autogiro": (
        ["512024030999000009902346AG-EMEDGIV"],
        [f"520009902346{'417':0>16}584100{ACCOUNT}198403091238", f"54{NAME}"],
        {"payer.name": NAME, "payer.identification number": "198403091238"},
    ),
    "gpc": (
        [record(128, {1: "0740000002400717034MLYN SRO", 40: "01032400000000120000+"})],
        [record(128, {1: f"0750000002400717034000000{ACCOUNT}", 72: "000800", 98: NAME})],
        {"counterparty.name": NAME, "counterparty.bank code": "0800"},
    ),
    "abo": (
        [
            f"UHL1090324{'MLYN SRO':20}1234567890001999",
            "1 1501 001000 0800",
            "2 2400717034 9 090324",
        ],
        [f"19-{ACCOUNT} 2841500 417 08000138 0 AV:{NAME}"],
        {"payee.bank account number": f"19-{ACCOUNT}", "remittance information": NAME},
    ),
    "coda": (
        [record(128, {1: "0000009032472505", 35: "MOLEN BV", 128: "2"})],
        [record(128, {1: "2100010000", 33: "0" * 9 + "284150"}), f"2300010000{IBAN:37}{NAME}"],
        {"counterparty.name": NAME, "counterparty.bank account number": IBAN},
    ),
    "clieop": (
        ["0001A090324CLIEOP03PAY  09011"],
        [f"0100A00080000002841500123456789{ACCOUNT}", f"0170B{NAME}"],
        {"payee.name": NAME, "payee.bank account number": ACCOUNT},
    ),
    "dtaus": (
        [record(128, {1: "0128AGK3704004400000000MUEHLE GMBH", 128: "1"})],
        [record(256, {1: f"0187C3704004450010517{ACCOUNT}", 94: NAME, 156: "LOHN"})],
        {"payee.name": NAME, "payee.bank code": "50010517", "remittance information": "LOHN"},
    ),
    "norma 34": (
        [record(72, {1: "0356 B12345674", 27: "001090324090324"})],
        [f"0656 B12345674{'417':12}010{'284150':0>12}21000418{ACCOUNT}", f"06{'56':24}011{NAME}"],
        {"payee.name": NAME, "payee.bank account number": f"21000418{ACCOUNT}"},
    ),
    "norma 34 sepa": (
        ["01ORD34145001B12345674000"],
        [record(600, {1: "03SCT34145002", 49: f"A{IBAN}", 107: NAME})],
        {"payee.name": NAME, "payee.IBAN": IBAN},
    ),
    "norma 43": (
        [f"1121000418{ACCOUNT}240301240331200000000120000" + "9783MOLINO SL"],
        [record(80, {1: "22", 11: "240309", 28: "100000000284150"}), f"2301{NAME}"],
        {"booking date": "2024-03-09", "remittance information": NAME},
    ),
    "efw2": (
        [record(512, {1: "RA364800117", 38: "MILL INC"}), record(512, {1: "RE2024 364800117"})],
        [record(512, {1: "RW536904417Jana", 42: "Dlouhá", 88: "12 OAK ST", 110: "DAYTON"})],
        {"social security number": "536904417", "family name": "Dlouhá", "town": "DAYTON"},
    ),
    "mt940": (
        [":20:940S240309", ":25:NL91ABNA0417164300EUR", ":60F:C240308EUR1200,00"],
        [
            ":61:240309D2841,50NTRFNONREF",
            f":86:/TRTP/SEPA/IBAN/{IBAN}/NAME/Jana Dl",
            "ouhá/REMI/Loon",
        ],
        {"counterparty.name": NAME, "counterparty.bank account number": IBAN},
    ),
}


def bank_file(layout: str, line_end: str = "\r\n") -> bytes:
    first, payment, _ = FILES[layout]
    return line_end.join(first + payment * 3).encode()


def assert_three_payments(data: bytes, expected: dict[str, str]) -> None:
    reading = read(data, "export.txt")
    assert (reading.format, reading.gaps) == ("bank_file", [])
    table = next(block for block in reading.blocks if block.headers)
    rows = [dict(zip(table.headers, x.split("\t"), strict=True)) for x in table.text.splitlines()]
    assert [{name: row.get(name) for name in expected} for row in rows] == [expected] * 3


@pytest.mark.parametrize("layout", FILES)
def test_payments_are_a_table_with_names(layout):
    assert_three_payments(bank_file(layout), FILES[layout][2])


@pytest.mark.parametrize("layout", ["nacha", "dtaus", "efw2"])
def test_line_ends_are_not_needed(layout):
    assert_three_payments(bank_file(layout, ""), FILES[layout][2])


def test_bacs_needs_no_labels():
    _, payment, expected = FILES["bacs"]
    assert_three_payments("\n".join(payment * 3).encode(), expected)


def test_what_the_layout_does_not_name_is_read():
    data = f"{NACHA_HEADER}\n{nacha_payment(NAME, ACCOUNT)}\nask Per Berg".encode()
    assert "ask Per Berg" in read(data, "a.ach").text


@pytest.mark.parametrize("layout", sorted(set(FILES) - {"abo", "mt940"}))
def test_a_copy_keeps_its_columns(layout):
    data = bank_file(layout)
    copy, result = copy_of(data, "export.dat")
    assert result.ending is None
    assert "Dlouhá" not in copy.decode()
    assert [*map(len, copy.decode().splitlines())] == [*map(len, data.decode().splitlines())]
