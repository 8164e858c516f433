"""The numbers that `others.toml` and `companies.toml` list, and numbers in a series."""

import re
import string
from dataclasses import replace
from itertools import count, islice
from random import Random

import pytest
from stdnum import luhn
from stdnum.cz import rc
from stdnum.se import personnummer

import scanner
from matchers.declarations.banking import is_card_number
from matchers.declarations.identifiers import companies, others
from matchers.declarations.identifiers.netherlands import is_bsn

MARKED = re.compile("⟦(.*?)⟧")
SCHEMES = {each.kind: each for each in others.SCHEMES}
PERSONAL = {
    "at_social_insurance": ["SV-Nr.: ⟦1237 010180⟧", "Sozialvers.-Nr. ⟦1237010180⟧"],
    "bg_egn": ["ЕГН ⟦8032056031⟧"],
    "bg_foreigner_number": ["ЛНЧ ⟦7111 042 925⟧"],
    "ch_ahv": ["Bitte ⟦756.9217.0769.85⟧ nachtragen.", "N° AVS ⟦7569217076985⟧"],
    "de_health_insurance": ["Versicherten-Nr. ⟦T485231096⟧", '{"kvnr": "⟦T485231096⟧"}'],
    "de_identity_card": ["ausgewiesen durch Personalausweis Nr. ⟦L7XK20C4M⟧"],
    "de_pension_insurance": ["RV-Nr ⟦65170839J003⟧", "Angemeldet unter ⟦65 170839 J 003⟧."],
    "de_tax_id": [
        "Steuer-ID: ⟦36 574 261 809⟧",
        "<steuer_id>⟦36574261809⟧</steuer_id>",
        "Die steuerliche Identifikationsnummer von Frau Kranz, geb. 12.03.1985, ist ⟦36574261809⟧.",
        "Name;St.-ID;Ort\nUte Kranz;⟦36574261809⟧;Ulm",
    ],
    "dk_cpr": ["CPR-nr.: ⟦211062-5629⟧", "cprNummer=⟦2110625629⟧", "Mette Hansen, ⟦211062-5629⟧"],
    "ee_isikukood": ["isikukood ⟦36805280109⟧"],
    "es_cip": ["CIP: ⟦GALO0850312001⟧", "NUHSA ⟦AN0482913765⟧"],
    "es_dni": [
        "con D.N.I. n.º ⟦54.362.315-K⟧",
        "dni ⟦54362315k⟧",
        "Firmado por Carmen Ortega Ruiz (⟦54362315K⟧).",
    ],
    "es_health_card": ["Tarjeta sanitaria: ⟦1482913765⟧"],
    "es_nie": ["NIE ⟦X-2482300-W⟧", "Omar Benali, ⟦X2482300W⟧"],
    "es_social_security": ["Nº afiliación S.S.: ⟦28/12345678/40⟧", "NUSS ⟦281234567840⟧"],
    "eu_health_card": ["EHIC no. ⟦80276001014829137650⟧"],
    "fi_hetu": ["Asiakas ⟦131052-308T⟧ soitti.", "hetu: ⟦131052-308t⟧"],
    "fi_tax_number": ["Veronumero ⟦100048291376⟧"],
    "fr_nir": ["N° SS : ⟦295109912611193⟧", "Merci d'ajouter ⟦2 95 10 99 126 111 93⟧ au dossier."],
    "fr_nir_without_key": ["Sécurité sociale : ⟦2 95 10 75 126 111⟧"],
    "fr_tax_number": ["N° fiscal : ⟦30 23 217 600 053⟧"],
    "gb_utr": ["Mary Johnson, UTR ⟦1955839661⟧"],
    "gr_afm": ["Maria Pappas, Α.Φ.Μ. ⟦094259216⟧"],
    "gr_amka": ["ΑΜΚΑ: ⟦01013099997⟧"],
    "hr_oib": ["Ivana Horvat, OIB: ⟦33392005961⟧"],
    "hu_social_security": ["TAJ szám: ⟦123 456 788⟧"],
    "hu_tax_id": ["Adóazonosító jel: ⟦8071592153⟧"],
    "ie_pps": ["P.P.S. No. ⟦6433435F⟧"],
    "is_kennitala": ["kt. ⟦120174-3399⟧"],
    "it_codice_fiscale": ["Allego ⟦RCCMNL83S18D969H⟧ come richiesto.", "C.F. ⟦rccmnl83s18d969h⟧"],
    "it_identity_card": ["carta d'identità n. ⟦CA48291XZ⟧"],
    "lt_asmens_kodas": ["a.k. ⟦33309240064⟧"],
    "lu_matricule": ["Matricule : ⟦1984 03 09 123 62⟧"],
    "lv_personas_kods": ["personas kods ⟦161175-19997⟧"],
    "nl_education_number": ["onderwijsnummer ⟦101222331⟧"],
    "no_fodselsnummer": ["f.nr. ⟦151086 95088⟧", "Kari Nilsen ⟦15108695088⟧"],
    "pl_identity_card": ["seria i numer dowodu osobistego: ⟦CKD 482913⟧"],
    "pl_pesel": ["nr_pesel: ⟦44051401359⟧", "Podał ⟦44051401359⟧ (PESEL)."],
    "pt_citizen_card": ["Cartão de Cidadão n.º ⟦14829137 6 ZX7⟧"],
    "pt_health_number": ["N.º de utente: ⟦482 913 765⟧"],
    "pt_nif": ["NIF ⟦248 291 378⟧"],
    "pt_social_security": ["NISS ⟦11234567892⟧"],
    "ro_cnp": ["C.N.P. ⟦1630615123457⟧"],
    "si_emso": ["EMŠO ⟦0101006500006⟧"],
    "tr_kimlik": ["T.C. Kimlik No: ⟦17291716060⟧"],
    "ua_rntrc": ["РНОКПП ⟦1759013776⟧"],
    "us_itin": ["ITIN ⟦912-90-3456⟧"],
}
OF_FIRMS = [
    "MWST-Nr. ⟦CHE-100.155.212⟧",
    "Geschäftsführerin: Ute Kranz, Steuernummer ⟦181/815/08155⟧",
    "Mette Hansen, CVR-nr. ⟦13585628⟧",
    "Carmen Ortega, NIF ⟦B58378431⟧",
    "Y-tunnus ⟦2077474-0⟧",
    "SIRET : ⟦732 829 320 00074⟧",
    "RCS Paris ⟦404 833 048⟧",
    "Marco Rossi, codice fiscale ⟦00743110157⟧",
    "Organisasjonsnummer ⟦988 077 917⟧",
    "Jan Nowak, NIP ⟦856-734-62-15⟧",
    "REGON ⟦192598184⟧",
    "Ana Costa, contribuinte n.º ⟦501 964 843⟧",
]
NOBODYS = [
    "Das Teil 54362315K ist lieferbar.",
    "Carmen Ortega placed order 54362315K.",
    "The batch 211062-5629 left on Monday.",
    "Der Zähler stand bei 36574261809.",
    "Steuer-ID: 36 574 261 808",
    "Kennitala 450401-3150",
    "Ihren Personalausweis bitte mitbringen.",
    "Code CIP 3400930000120",
]


def found(text, labels=("NATIONAL_ID", "CARD")):
    return [each for each in scanner.find_entities(text) if each.label in labels]


def texts(text):
    return [each.text for each in found(text)]


def like(example, rng):
    """Random digits and capitals in the example's layout."""
    redrawn = re.sub(r"\d", lambda _: rng.choice(string.digits), example)
    return re.sub("[A-Z]", lambda _: rng.choice(string.ascii_uppercase), redrawn)


def drawn(example, is_valid, number):
    rng = Random(example)
    return list(islice(filter(is_valid, (like(example, rng) for _ in count())), number))


def table(header, values):
    return "\n".join([f"group;{header};state", *(f"north;{value};open" for value in values)])


@pytest.mark.parametrize(("kind", "case"), [(k, case) for k in SCHEMES for case in PERSONAL[k]])
def test_a_personal_number_is_found_whole_and_with_its_kind(kind, case):
    entities = found(MARKED.sub(r"\1", case))
    assert [(each.kind, each.text) for each in entities] == [(kind, *MARKED.findall(case))]


@pytest.mark.parametrize(("scheme", "case"), list(zip(companies.SCHEMES, OF_FIRMS, strict=True)))
def test_a_firms_number_is_no_persons(scheme, case):
    entities = found(MARKED.sub(r"\1", case), ("NATIONAL_ID", "CARD", "COMPANY_ID"))
    assert [(each.label, each.text) for each in entities] == [("COMPANY_ID", *MARKED.findall(case))]
    assert scheme.is_valid(entities[0].text)


@pytest.mark.parametrize("text", NOBODYS)
def test_a_lookalike_is_nobodys(text):
    assert texts(text) == []


@pytest.mark.parametrize("kind", [kind for kind, each in SCHEMES.items() if each.odds])
def test_the_declared_odds_are_not_overstated(kind):
    scheme, rng = SCHEMES[kind], Random(kind)
    scheme = replace(scheme, check=scheme.check_unnamed or scheme.check)
    example = MARKED.findall(PERSONAL[kind][0])[0]
    passed = sum(scheme.is_valid(like(example, rng)) for _ in range(40 * scheme.odds))
    assert passed <= 55


@pytest.mark.parametrize(
    ("example", "is_valid", "enough"),
    [
        ("44051401359", SCHEMES["pl_pesel"].is_valid, 2),
        ("36 574 261 809", SCHEMES["de_tax_id"].is_valid, 2),
        ("54362315K", SCHEMES["es_dni"].is_valid, 3),
        ("7103192745", rc.is_valid, 2),
        ("4539148803436467", is_card_number, 3),
        ("193746013", is_bsn, 4),
    ],
)
def test_a_short_column_needs_no_header_once_chance_is_ruled_out(example, is_valid, enough):
    values = drawn(example, is_valid, enough)
    assert texts(table("key", values)) == values
    assert texts(table("key", values[:-1])) == []
    assert texts(table("Order", values)) == []


@pytest.mark.parametrize(
    "values", [["198803200016", "197010632391"], ["7569217076985", "7561234567897"]]
)
def test_a_shared_century_or_country_makes_no_serial_numbers(values):
    assert texts(table("key", values)) == values


def test_a_bare_list_of_valid_numbers_needs_no_keyword():
    values = drawn("44051401359", SCHEMES["pl_pesel"].is_valid, 4)
    assert texts("\n".join(values)) == values


def test_a_few_lucky_serials_of_one_day_are_no_birth_numbers():
    serials = filter(SCHEMES["pl_pesel"].is_valid, map(str, count(24031200001)))
    assert texts(table("key", islice(serials, 3))) == []


def test_orders_numbered_by_their_date_are_no_birth_numbers():
    rows = (f"Helen Marsh;2403{day}-{day * 37:04};open" for day in range(10, 30))
    assert texts("\n".join(["Kas;Užsakymas;Būsena", *rows])) == []


LUCKY = [
    ("4539 1488 0343 6467", lambda value: luhn.is_valid(value.replace(" ", ""))),
    ("880320-0016", personnummer.is_valid),
    ("710319/2745", rc.is_valid),
    ("JG103759A", lambda value: value[-1] in "ABCD"),
    ("54362315K", SCHEMES["es_dni"].is_valid),
]


@pytest.mark.parametrize("row", ["Helen Marsh;{};open", "Helen Marsh took {} on Monday."])
@pytest.mark.parametrize(("lucky", "is_valid"), LUCKY)
def test_one_valid_number_among_its_like_is_chance(row, lucky, is_valid):
    first, *rest = drawn(lucky, lambda value: not is_valid(value), 4)
    assert texts("\n".join(["Kas;Užsakymas;Būsena", *map(row.format, [first, lucky, *rest])])) == []


@pytest.mark.parametrize(("value", "is_valid"), LUCKY)
def test_a_number_alone_among_notes_is_found_though_the_next_column_has_its_like(value, is_valid):
    orders = drawn(value, lambda each: not is_valid(each), 4)
    notes = ["call back", value, "", "left 2 parcels"]
    rows = (f"{order};Helen Marsh;{note}" for order, note in zip(orders, notes, strict=True))
    assert texts("\n".join(["Užsakymas;Kas;Pastaba", *rows])) == [value]


def test_one_valid_number_of_two_in_a_column_is_chance():
    assert texts(table("key", ["880320-0016", "880320-0017"])) == []


def test_a_way_of_paying_does_not_make_a_card_of_the_next_cell():
    orders = [
        *drawn("4539148803436467", lambda each: not luhn.is_valid(each), 4),
        "4539148803436467",
    ]
    assert (
        texts("\n".join(["Būdas;Užsakymas;Būsena", *(f"Visa;{each};open" for each in orders)]))
        == []
    )


def test_a_keyword_outweighs_the_series():
    others = ", ".join(drawn("880320-0016", lambda each: not personnummer.is_valid(each), 3))
    assert texts(f"Kolli {others}.\n\nPersonnummer: 880320-0016") == ["880320-0016"]


def test_firms_numbers_do_not_speak_against_a_persons():
    values = ["556036-0793", "880320-0016", "556012-5790", "556703-7485"]
    assert texts(table("key", values)) == ["880320-0016"]


def test_one_code_in_the_form_of_a_number_without_checksum_is_chance():
    codes = ["5369-044-39", "AX-20417", "536-90-4399", "77-4410-205", "K4417"]
    assert (
        texts("\n".join(["Kas;Dalis;Būsena", *(f"Helen Marsh;{each};open" for each in codes)]))
        == []
    )
