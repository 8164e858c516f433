"""Fields, records and tables in a vertical."""

import json
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors import extract
from matchers.records.meaning import meaning_of
from matchers.roster import Roster
from matchers.vertical import build_vertical
from matchers.windows import cut_windows

NAMES = ["name", "type", "value", "dob", "patient", "manager", "address", "id", "x", "", "a.b"]
VALUES = ["Jana", "dob", "home", "Patient", "7", "-", "", "a\u200bb", '"', "x|y|z\n1|2|3", "a\tb"]
data = st.recursive(
    st.sampled_from(VALUES),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(NAMES), inner),
)
typed = st.lists(st.sampled_from([*NAMES, *VALUES, "\n", "\n", ",", ";", "|", "\t", "  ", "---"]))


def vertical_of(content, name):
    [window] = cut_windows(extract(BytesIO(content.encode()), name).items)
    return build_vertical(window.visible_text, None, Roster(), window.records(), ["tagger"])


def records_of(value):
    """Give the words of the values in each record."""
    vertical = vertical_of(json.dumps(value), "a.json")
    columns, records = vertical.columns, {}
    for word, record, column in zip(
        vertical.words.forms, columns.records, columns.numbers, strict=True
    ):
        if column:
            records.setdefault(record, []).append(word)
    return sorted(" ".join(words) for words in records.values())


@pytest.mark.parametrize(
    ("path", "classes"),
    [
        ("Date of birth (dd/mm/yyyy)", "birth birth_date"),
        ("EMP_DOB", "birth birth_date private_role"),
        ("birthDate/$date", "birth birth_date"),
        ("birth weight", ""),
        ("kundnamn", "name_label party"),
        ("address/line", "street"),
        ("workAddress", "address seat"),
        ("ip address", "caption"),
        ("medications/name", "health"),
        ("supplier/name", "firm firm_label"),
        ("employees/id", "key private_role"),
        ("employeeNo", "key person_code"),
        ("manager_id", "work_role"),
        ("orders/id", ""),
        ("RmtInf", "message"),
    ],
)
def test_a_path_has_its_meaning(path, classes):
    names = (path,) if "(" in path else tuple(path.split("/"))
    assert meaning_of(names).classes == set(classes.split())


def test_a_part_of_a_person_is_in_their_record_and_another_party_is_not():
    person = {
        "name": {"given": "Jana", "family": "Holt"},
        "job": {"grade": "B"},
        "manager_name": "Owen",
        "manager_phone": "77",
        "telecom": [{"system": "phone", "value": "88"}],
    }
    assert records_of(person) == ["Jana Holt B phone 88", "Owen 77"]


def test_a_party_and_its_account_are_one_record():
    payment = {"Dbtr": {"Nm": "Acme"}, "Cdtr": {"Nm": "Jana"}}
    payment |= {"DbtrAcct": {"Id": "11"}, "CdtrAcct": {"Id": "22"}}
    assert records_of(payment) == ["Acme 11", "Jana 22"]
    assert records_of([payment] * 3)[:6].count("Acme 11") == 3  # as a table


def test_what_follows_a_patient_in_a_bundle_is_theirs():
    def entries(name, finding):
        return [
            {"resource": {"resourceType": "Patient", "name": [{"family": name}, {"given": "A"}]}},
            {"resource": {"note": [{"text": finding}, {"text": "B"}]}},
        ]

    bundle = {"entry": entries("Holt", "cough") + entries("Berg", "rash")}
    assert records_of(bundle) == ["Patient Berg A rash B", "Patient Holt A cough B"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.one_of(
        data.map(lambda value: (json.dumps([value, "x"]), "a.json")),
        typed.map(lambda parts: ("x " + "".join(parts), "a.md")),
    )
)
def test_every_cell_opens_once_and_is_in_one_record(file):
    if columns := vertical_of(*file).columns:
        inside = columns.numbers > 0
        assert (columns.cells[inside] > 0).all()
        assert (columns.records[inside] > 0).all()
        assert not (columns.opens & ~inside).any()
        cells = zip(
            *(each[inside].tolist() for each in (columns.cells, columns.numbers, columns.records)),
            strict=True,
        )
        assert len(set(cells)) == len(columns.values)
