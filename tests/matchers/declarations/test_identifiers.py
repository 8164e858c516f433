"""Personal and company numbers. In each case the value to be found stands in ⟦brackets⟧."""

import re

import pytest
from stdnum.cz import rc
from stdnum.nl import bsn

import scanner

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
PASSPORT_NAME = "P<NLDDE<WIT<<MARLOES<<<<<<<<<<<<<<<<<<<<<<<<"
PERSONAL = {
    "cz_birth_number": [
        "Rodné číslo: ⟦710319/2745⟧",
        "Nájemce, r. č. ⟦7103192745⟧, bytem v Brně",
        "RČ ⟦710319 / 2745⟧",
        "rodné číslo ⟦710319/\n2745⟧ bylo ověřeno",
        "Smlouvu podepsal Petr Malý, ⟦710319/2745⟧.",
        "rodné číslo: ⟦385512/417⟧",
        "RČ/IČO: ⟦7103192745⟧",
        '{"rodneCislo": "⟦7103192745⟧"}',
        "<rodne_cislo>⟦7103192745⟧</rodne_cislo>",
        "Jméno;Rodné číslo;Obec\nEva Malá;⟦551120009⟧;Brno",
    ],
    "nl_bsn": [
        "Mijn BSN is ⟦111222333⟧.",
        "burgerservicenummer: ⟦1112.22.333⟧",
        "bsn ⟦111 222 333⟧",
        "Het BSN van Jan de Wit, geboren 12-03-1985, is ⟦111222333⟧.",
        "Zij gaf ⟦111222333⟧ (BSN) door.",
        '{"werknemerBsn": ⟦111222333⟧}',
        "Naam\tBSN\tPlaats\nJan de Wit\t⟦12345672⟧\tEde",
        "National ID: ⟦111222333⟧",
        "彼のBSNは⟦111222333⟧です",
        "INSERT INTO `t` (`id`,`note`,`bsn`) VALUES (1,'a, (b'')','⟦111222333⟧');",
        "insert into t (made, bsn, invoice)\nvalues (f(1, 2), ⟦111222333⟧, 123456782),\n"
        "(now(), N'⟦12345672⟧', '123456782')",
    ],
    "se_personnummer": [
        "Personnummer: ⟦880320-0016⟧",
        "pnr ⟦198803200016⟧",
        "Hyresgäst är Karin Ek, ⟦19880320-0016⟧.",
        "Samordningsnummer ⟦701063-2391⟧",
        "Samordningsnummer ⟦740075-3187⟧",
        "Samordningsnummer ⟦740360-3181⟧",
        "Hyresgäst är Omar Ek, ⟦19740060-3184⟧.",
        "他的号码是⟦880320-0016⟧请查收",
        "Person-/organisationsnummer: ⟦880320-0016⟧",
        "<personNummer>⟦8803200016⟧</personNummer>",
    ],
    "be_national_number": [
        "Rijksregisternummer ⟦85073003328⟧",
        "An Peeters (⟦85.07.30-033.28⟧) tekent voor akkoord.",
    ],
    "gb_nino": [
        "National Insurance number: ⟦jg 10 37 59 a⟧",
        "Please add Helen Marsh, ⟦JG103759A⟧, to the payroll.",
        '{"niNumber": "⟦JG103759⟧"}',
    ],
    "gb_nhs": ["NHS number ⟦943 476 5870⟧", "nhs_no=⟦9434765870⟧"],
    "us_ssn": [
        "SSN: ⟦536904399⟧",
        "Her Social Security number is ⟦536 90 4399⟧.",
        "We hired Mary Johnson, ⟦536-90-4399⟧, last week.",
        '{"employeeSSN": "⟦536-90-4399⟧"}',
    ],
    "identity_document": [
        "Passport no. ⟦533380006⟧, valid until 12-03-2031",
        "PASSPORT NO ⟦533380006⟧",
        "The passport number of Mary Johnson is ⟦533380006⟧.",
        "Driving licence: ⟦MORGA 657054 SM9IJ⟧",
        "Driver's license # ⟦D482-9917-3056⟧",
        "číslo OP: ⟦208417635⟧",
        "řidičský průkaz č. ⟦EL 482913⟧",
        "paspoort met nummer ⟦NX4K82PL7⟧",
        "identiteitskaart ⟦592-4817365-21⟧",
        "Paspoortnummer: ⟦NX4K82PL7⟧ 12-03-2031",
        "Passport number: ⟦AB 4829137⟧",
        "Passnummer: ⟦94817365⟧",
        '{"passportNumber": "⟦NX4K82PL7⟧"}',
    ],
    "mrz": [
        f"⟦{PASSPORT_NAME}\nNX4K82PL71NLD7408122F1204159<<<<<<<<<<<<<<04⟧",
        f"Scan:\n⟦{PASSPORT_NAME}\nNX4K82PL71NLD74O8I22F12O4159<<<«<<K< <<<<<<04⟧\nEnd",
        "⟦IDCZE2084176352<<<<<<<<<<<<<<<\n7408122F1204159CZE<<<<<<<<<<<6\n"
        "MALA<<EVA<<<<<<<<<<<<<<<<<<<<<⟧",
    ],
    "pl_pesel": ["PESEL: ⟦44051401359⟧", "Name,PESEL,Town\nJan Nowak,⟦44051401359⟧,Opole"],
    "it_codice_fiscale": ['{"codiceFiscale": "⟦RCCMNL83S18D969H⟧"}'],
    "fi_hetu": ["Henkilötunnus ⟦131052-308T⟧"],
    "fr_nir": ["N° de sécurité sociale : ⟦2 95 10 99 126 111 93⟧"],
    "es_dni": ["DNI ⟦54362315-K⟧"],
    "bg_egn": ["ЕГН ⟦7523169263⟧"],
    "gb_utr": ["Mary Johnson, UTR ⟦1955839661⟧"],
    "": ["National identity number: ⟦44051401359⟧"],
}
OF_FIRMS = {
    "register_number": [
        "IČO: ⟦251 23 891⟧",
        "KvK-nummer ⟦34218765⟧",
        "RSIN ⟦803417652⟧",
        "BSN/RSIN: ⟦803417652⟧",
        "Org.nr ⟦5560360793⟧",
        "Nordvik AB, ⟦556036-0793⟧",
        "Peeters NV, ⟦0403.019.261⟧",
        "Registered in England, company no. ⟦SC482913⟧",
        "EIN ⟦42-1736509⟧",
        '{"companyNumber": "⟦04829137⟧"}',
    ],
    "vat_number": [
        "DIČ: ⟦CZ25123891⟧",
        "btw ⟦NL004495445B01⟧",
        "VAT ⟦GB 980 7806 84⟧",
        "Peeters NV, ⟦BE 0403.019.261⟧",
    ],
    "sole_trader": ["DIČ: ⟦CZ7103192745⟧", "Org.nr: ⟦880320-0016⟧"],
}
NEITHER = [
    "The meter showed 111222333 at noon.",
    "Factuurnummer 111222333",
    "BSN: onbekend, telefoon 111222333",
    "BSN 111222334",
    "Faktura č. 710319/2745",
    "Variabilní symbol: 7103192745",
    "Rodné číslo: 000000/0000",
    "Ordernummer 880320-0016",
    "Personnummer: ÅÅMMDD-XXXX",
    "Personnummer: 740015-3180",
    "INSERT INTO t (bsn, a, b, c, d, weight) VALUES (NULL, 1, 2, 3, 4, 111222333);",
    "SSN: 000-00-0000",
    "SSN: 123-45-6789",
    "The valve 536-90-4399 is out of stock.",
    "Mary Johnson asked for part number 536-90-4399.",
    "A National Insurance number looks like QQ 12 34 56 C.",
    "Serial number JG103759A",
    "Passport number: 123456789",
    "Passport: 12-03-2031",
    "Call the passport office on 0300 222 0000.",
    "Rijbewijs: B\nPersoneelsnummer: 4829137",
    "OP_NO_SSLv2 = 0x1000000",
    "Masks: 0001111011, 1101111000",
    "Hollow Oak Ltd, UTR 1955839661",
    "PESEL 44051401358",
    "Celkem bez DPH 1 250 000 Kč, VAT 2625000 CZK",
]


def found(text: str) -> list[tuple[str, str, str]]:
    return [
        (entity.label, entity.kind, entity.text)
        for entity in scanner.find_entities(text)
        if entity.label in ("NATIONAL_ID", "COMPANY_ID")
    ]


def table(header: str, values: list[str]) -> str:
    return "\n".join([f"Group;{header};State", *(f"north;{value};open" for value in values)])


@pytest.mark.parametrize(
    ("label", "kind", "case"),
    [
        (label, kind, case)
        for label, kinds in (("NATIONAL_ID", PERSONAL), ("COMPANY_ID", OF_FIRMS))
        for kind, cases in kinds.items()
        for case in cases
    ],
)
def test_number_is_found_whole_and_with_its_kind(label: str, kind: str, case: str) -> None:
    expected = [(label, kind, value) for value in MARKED.findall(case)]
    assert found(MARKED.sub(r"\1", case)) == expected


@pytest.mark.parametrize("text", NEITHER)
def test_lookalike_is_no_identifier(text: str) -> None:
    assert found(text) == []


NINE_DIGITS = [str(number) for number in range(204817300, 204817400)]
BSNS = list(filter(bsn.is_valid, NINE_DIGITS))
BIRTH_NUMBERS = list(filter(rc.is_valid, map(str, range(8551201000, 8551201100))))


@pytest.mark.parametrize(("kind", "values"), [("nl_bsn", BSNS), ("cz_birth_number", BIRTH_NUMBERS)])
def test_column_of_valid_numbers_needs_no_keyword(kind: str, values: list[str]) -> None:
    assert found(table("Key", values)) == [("NATIONAL_ID", kind, value) for value in values]


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Key", NINE_DIGITS),
        ("Order", BSNS),
        ("Key", [f"2403{day}001" for day in range(10, 30)]),
    ],
    ids=["a few lucky values", "announced as orders", "dates with a serial"],
)
def test_other_columns_hold_no_identifier(header: str, values: list[str]) -> None:
    assert found(table(header, values)) == []
