import json

import pytest

from matchers.declarations.cues import CUES
from matchers.ownership import BIAS, TOPICS, WEIGHTS_FILE
from scanner import inspect_file
from tests.files import xlsx_file

FIRM = "Harlow Tooling Ltd\n4 Foundry Lane, Derby DE1 3QT\nCompany no. 08841736\n"
HOME = "12 Alder Road, Leeds LS8 4QT\n"
PAY_US = "\nInvoice 2291\nPay to Harlow Tooling Ltd, IBAN GB82 WEST 1234 5698 7654 32\n"
PEOPLE = [
    f"{given} {surname}"
    for given in ("Anna", "Erik", "Karin", "Lars")
    for surname in ("Lindqvist", "Bergström", "Nyberg")
]


@pytest.fixture
def graded(tmp_path):
    def grade(content, name="a.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return inspect_file(tmp_path / name)

    return grade


def test_the_weights_were_learnt_for_todays_cues_and_topics():
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    assert set(weights) == set(TOPICS.values())
    assert all(set(cues) == {*CUES, BIAS} for cues in weights.values())


@pytest.mark.parametrize(
    ("level", "text"),
    [
        ("none", FIRM + PAY_US),
        (
            "low",
            f"{FIRM}\nBill to:\nMoss Dairies plc\nAttn: Helen Marsh\n{HOME}{PAY_US}",
        ),
        ("medium", f"{FIRM}\nBill to:\nMrs Helen Marsh\n{HOME}{PAY_US}"),
        (
            "low",
            "Kind regards,\nHelen Marsh\nSales Director\nHarlow Tooling Ltd\n" + HOME,
        ),
        ("none", "Asthma affects many people. If you are pregnant or have diabetes, ask a doctor."),
        (
            "none",
            "We never process data on your religion, union membership, health or convictions.",
        ),
        (
            "none",
            "Name: ________\nDate of birth: ________\nHome address: ________\nDiagnosis: ________",
        ),
        ("high", "Helen Marsh rang to say that she has been diagnosed with epilepsy."),
        ("high", "Pan Petr Svoboda byl loni odsouzen za krádež, sám mi to řekl."),
        ("high", "Samira vertelde mij dat zij moslim is en daarom op vrijdag vrij wil."),
        ("medium", "Daniel Whitaker was let go on Friday, so please collect his keys."),
        ("low", "Helen Marsh\nPraesent nibh non erat sodales, vel porta risus luctus."),
        ("medium", "Hej Karin! Din nya månadslön blir 38 500 kr från den 1 april. /Lars"),
        (
            "medium",
            "Dear Mr Whitaker,\nThis letter is a final written warning about your lateness.",
        ),
        (
            "medium",
            "Beste Joost, wil je de borg terugstorten op mijn rekening "
            "NL91 ABNA 0417 1643 00? Groet, Anouk Visser",
        ),
    ],
)
def test_the_level_follows_from_whose_it_is(graded, level, text):
    assert graded(text).level == level


@pytest.mark.parametrize("split", [False, True])
def test_each_row_of_a_table_is_one_person(graded, split):
    header = ["Förnamn", "Efternamn"] if split else ["Namn"]
    rows = [
        [*(name.split() if split else [name]), f"Storgatan {n}"] for n, name in enumerate(PEOPLE, 1)
    ]
    result = graded(xlsx_file({"Kunder": [[*header, "Hemadress"], *rows]}), "a.xlsx")
    assert (result.level, result.people, result.reasons[0]) == (
        "high",
        12,
        "Private details of 12 people",
    )


@pytest.mark.parametrize(
    ("level", "header", "row"),
    [
        ("high", "Namn;Adress", "{name};{street} {n}, 753 31 Uppsala"),
        ("high", "Namn;Befattning;Lön", "{name};säljare;3{n}00"),
        ("high", "Namn;Religion", "{name};{n}"),
        ("low", "Namn;Befattning;Adress", "{name};säljare;Storgatan 7, 753 31 Uppsala"),
        ("low", "Företag;Namn;Adress", "Bygg {n} AB;{name};{street} {n}, 753 31 Uppsala"),
        ("low", "Namn;Adress", "{name};Skrivbord {n}"),
        ("none", "Företag;Uppsägning", "{name} Bygg AB;{n} tjänster"),
        ("none", "Leverantör;Adress", "{name} AB;{street} {n}, 753 31 Uppsala"),
    ],
)
def test_a_tables_columns_say_whose_its_values_are(graded, level, header, row):
    streets = [
        "Stor",
        "Kyrko",
        "Skol",
        "Sjö",
        "Lill",
        "Kungs",
        "Ny",
        "Bro",
        "Hamn",
        "Torg",
        "Park",
        "Strand",
    ]
    rows = [
        row.format(name=name, n=n + 10, street=f"{streets[n]}gatan")
        for n, name in enumerate(PEOPLE)
    ]
    assert graded("\n".join([header, *rows]), "a.csv").level == level


def test_the_mentions_of_one_person_count_once(graded):
    assert graded("Přijel Jan Novák. Panu Novákovi jsme poděkovali. Zapsala Eva Malá.").people == 2


@pytest.mark.parametrize(
    ("people", "is_flagged"),
    [
        (["Alice Thorne", "Colin Marsh", "Nadia Rahman", "Peter Doyle"], True),
        (["Alice Thorne, Thorne Joinery Ltd", "Colin Marsh, Moss Dairies plc"] * 2, False),
    ],
)
def test_a_typed_list_of_names_and_addresses_gives_homes_unless_they_are_firms(
    graded, people, is_flagged
):
    streets = ["14 Weaver Street, Leeds", "9 Brook Lane, Otley, side door", "2 Mill Road, Ilkley"]
    rows = zip(people, [*streets, "71 Park Avenue, Leeds, ring twice, dog"], strict=True)
    lines = [f"{number} {who}, {where}" for number, (who, where) in enumerate(rows, 1)]
    found = graded("Round for van 2, in this order.\n\n" + "\n".join(lines))
    assert (found.level in ("medium", "high")) == is_flagged
