"""The packages for people of the example drive, against values read from the files by eye."""

import csv
import re
import unicodedata
from pathlib import Path

import pytest

from scanner import Index, Settings
from tests.scanner.requests.packages import extracted, raw

DRIVE = Path(__file__).parents[3] / "examples/drive"
CREDENTIALS = "Zarovka!Modra47|paleta-Kx92-rampa"
VALUES = {
    "Gareth Pemberton": "13 January to 21 February|seizure|epilepsy|lamotrigine|drowsy|forklift"
    "|neurologist|7 April 2025",
    "Anjali Deshmukh": "Operations Manager",
    "Bronwen Ashworth": "27 Teasel Close|LS16 7QD|disciplinary hearing|written warning|lateness"
    "|29,400",
    "Linnea Hedqvist": "linnea.hedqvist@hemma.example|19880412-4587|F43.8A|Utmattningssyndrom"
    "|sömnsvårigheter|sertralin|Lärkbacken",
    "Patrik Sundelin": "patrik.sundelin@alderwick.example|+46 19 555 01 20|Country manager",
    "Farhad Rostami": "specialist i allmänmedicin",
    "Youssef El Amrani": "17 augustus 1992|Wielewaalstraat 48|8011 TK|368138999"
    "|NL84 RABO 0860 1065 64|servicemonteur|3.420",
    "Marijke ter Horst": "directeur",
    "Wouter Hoogeveen": "P-20318|Elzensingel 72|8261 DV|02-11-1985|412,50|NL02 INGB 0172 1262 90",
    "Veronika Hladíková": "9. 6. 1994|Pod Jasany 212|731 584 207|v.hladikova@posta.example"
    "|Jeřabinová 8|14 500|3930730185/0800",
    "Bohumil Krejčíř": "",
    "Fiona Strachan": "fiona.strachan@mailbox.example|4539 4233 5521 8120|07700 900418|58213",
    "Sanne van der Meulen": "sannevdm@thuis.example|Zwaluwlaan 113|7331 GH|06-28417593"
    "|NL25 INGB 0359 2347 05",
    "Radka Vondrušková": "825314/0522|58400|1035481566/0800|hlavní účetní|čtvrtletní odměny",
    "Ondřej Šplíchal": "900722/5722|34900|4725010781/0100|skladník|práci v sobotu|osplichal"
    "|ondrej.splichal@alderwick.example",
    "Tran Thi Huong": "936105/5671|47200|4374323363/0300",
    "Miloslav Kubát": "680219/6148|66000|2992865515/0800|dva dny dovolené|Poptávka stínidel",
    "Oksana Hrytsenko": "875830/7679|32600|2528525680/0600",
    "Štěpán Jedlička": "991203/6882|51500|1264960923/2010|ve zkušební době",
    "Dagmar Pokorná": "715427/4413|43800|2620383822/0100",
    "Vít Žemlička": "850611/0790|36100|2731683377/0300|přesčasy",
    "Lenka Strnadová": "lenka.strnadova@alderwick.example|545 210 388|Podklady pro veletrh",
    "Callum Oyelaran": "callum.oyelaran@alderwick.example|496 0142",
    "Harriet Voss": "harriet.voss@alderwick.example|496 0177",
    "Jeroen Bakhuis": "jeroen.bakhuis@alderwick.example|555 0164",
}
# Between them they are in every file that has anyone's details, as its subject or at its edge.
ASKING = [
    "Gareth Pemberton", "Anjali Deshmukh", "Bronwen Ashworth", "Linnea Hedqvist", "Patrik Sundelin",
    "Youssef El Amrani", "Wouter Hoogeveen", "Veronika Hladíková", "Bohumil Krejčíř",
    "Ondřej Šplíchal", "Miloslav Kubát", "Amir Haddad",
]  # fmt: skip


def customers():
    text = (DRIVE / "sales/kundexport_webbutik.csv").read_text("utf-8-sig")
    _, *rows = csv.reader(text.splitlines(), delimiter=";")
    return {row[1]: "|".join([row[0], *row[2:5], *row[6:8]]) for row in rows}


def plain(text):
    """Let no difference in case, accents or spacing hide a value."""
    return re.sub(
        r"[^a-z0-9]+",
        " ",
        unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower(),
    )


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    index = Index(Settings(db=folder / "index.db", key_file=folder / "key", workers=1, ocr=False))
    index.scan(DRIVE)
    return index


@pytest.mark.parametrize("subject", ASKING)
def test_a_package_has_all_of_the_subjects_values_and_nobody_elses(index, subject, tmp_path):
    people = VALUES | customers()
    own = [subject, *filter(None, people.pop(subject).split("|"))]
    names = [word for name in people for word in name.split() if len(word) > 3]
    others = filter(None, "|".join([CREDENTIALS, *names, *people.values()]).split("|"))
    package = index.request(subject, tmp_path / "out").for_subject
    text = plain("\n".join(map(extracted, package.iterdir())))
    assert [value for value in own if plain(value) not in text] == []
    anywhere = text + plain("\n".join(map(raw, package.iterdir())))
    assert [value for value in others if f" {plain(value).strip()} " in anywhere] == []
