"""People get the same level, count and answers from `find` and `redact`, in every shape."""

import tempfile
from datetime import date
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import scanner
from tests.extractors.reading import read
from tests.extractors.samples import edifact, fixed_width, hl7, iwork, ldif, notebook, vcard, x12
from tests.indexes import plain_sql
from tests.shapes import KEYS, SHAPES, SPELLINGS

# These formats name the fields themselves, and have all of them.
WITH_OWN_NAMES = {
    "staff.hl7": hl7.staff,
    "staff.x12": x12.staff,
    "staff.edi": edifact.staff,
    "staff.ldif": ldif.staff,
    "staff.vcf": vcard.staff,
    "staff.numbers": iwork.staff_file,
    "table.ipynb": notebook.people_as_html,
    "printed.ipynb": notebook.people_as_printed,
}
GIVEN = [
    "Jana",
    "Oliver",
    "Sanne",
    "Björn",
    "Priya",
    "Tomáš",
    "Grace",
    "Femke",
    "Mats",
    "Aoife",
    "Kwame",
    "Rose",
    "Ingrid",
    "Owen",
]
FAMILY = [
    "Dlouhá",
    "Whitlock",
    "Verhoeven",
    "Lindqvist",
    "Raman",
    "Hájek",
    "Young",
    "Dijkstra",
    "Öberg",
    "Quigley",
    "Oduya",
    "Bishop",
    "Nyström",
    "Pryce",
]
STREETS = ["Husova {}", "{} Alder Close", "Kerkstraat {}", "Storgatan {}", "{} The Green"]
AT_WORK = ("given", "family", "email", "phone")


@st.composite
def staff(draw):
    count = draw(st.sampled_from([1, 2, 3, 5, 9, 10, 14]))
    names = zip(draw(st.permutations(GIVEN)), draw(st.permutations(FAMILY)), strict=True)
    return [
        {
            "given": given_name,
            "family": family,
            "born": draw(st.dates(date(1955, 1, 1), date(1990, 1, 1))).isoformat(),
            "street": draw(st.sampled_from(STREETS)).format(11 + 2 * number),
            "postcode": f"6{number:02} 00",
            "town": draw(st.sampled_from(["Brno", "Leeds", "Ede", "Lund"])),
            "email": f"desk{number}@corp.example",
            "phone": f"+420 601 234 5{number:02}",
        }
        for number, (given_name, family) in enumerate(list(names)[:count])
    ]


def in_every_shape(people, names, private):
    rows = [{key: each[key] for key in KEYS if key in AT_WORK + private} for each in people]
    files = {name: write(rows, names) for name, write in SHAPES.items()}
    if private == KEYS:
        files |= {name: write(rows) for name, write in WITH_OWN_NAMES.items()}
    if private == KEYS and len(people) > 2:  # fewer lines do not show where their columns are
        files["staff.dat"] = fixed_width.people_file(rows)
    return files


def written(files, folder):
    (Path(folder) / "drive").mkdir()
    for name, content in files.items():
        (Path(folder) / "drive" / name).write_bytes(content)
    return Path(folder)


def answers(files, values):
    """Give each file's level and people, and for each value the files that `find` gives."""
    with tempfile.TemporaryDirectory() as folder:
        root = written(files, folder)
        index = scanner.Settings(db=root / "index.db", key_file=root / "key", workers=1)
        scanner.scan([root / "drive"], index)
        rows = plain_sql(index.db, "SELECT path, level, people FROM documents")
        found = [{Path(f.path).name for f in scanner.find(v, index).matches} for v in values]
    return {Path(path).name: (level, people) for path, level, people in rows}, found


@settings(max_examples=12, derandomize=True, deadline=None, database=None, phases=["generate"])
@given(
    people=staff(),
    names=st.sampled_from(SPELLINGS),
    private=st.sampled_from([(), ("born",), ("street", "postcode", "town"), KEYS]),
)
def test_every_shape_gives_the_same_answers(people, names, private):
    files = in_every_shape(people, names, private)
    last = people[-1]
    values = [f"{last['given']} {last['family']}", last["email"], last["phone"]]
    strangers = [f"{people[0]['given']} {last['family']}"] * (len(people) > 1)

    verdicts, found = answers(files, values + strangers)

    level = "low" if not private else "medium" if len(people) < 10 else "high"
    assert verdicts == dict.fromkeys(files, (level, len(people)))
    assert found == [set(files)] * len(values) + [set()] * len(strangers)


@settings(max_examples=3, derandomize=True, deadline=None, database=None, phases=["generate"])
@given(people=staff(), names=st.sampled_from(SPELLINGS), mode=st.sampled_from(["tag", "pseudonym"]))
def test_redact_removes_them_from_every_shape(people, names, mode):
    files = in_every_shape(people, names, KEYS)
    with tempfile.TemporaryDirectory() as folder:
        root = written(files, folder)
        own = scanner.Settings(key_file=root / "key", workers=1)
        outcomes = list(scanner.redact([root / "drive"], root / "out", own, mode=mode))
        assert {Path(each.path).name: each.status for each in outcomes} == dict.fromkeys(
            files, "copied"
        )
        for each in outcomes:
            text = read(each.copy.read_bytes(), each.copy.name).text
            gone = [
                person[key] for person in people for key in ("born", "street", "email", "phone")
            ]
            gone += [person["family"] for person in people if mode == "tag"]
            assert [value for value in gone if value in text] == [], each.path
