"""Records that are saved as `.txt` or `.log` count as they do under their own ending."""

import json
from xml.etree import ElementTree

import pytest

from scanner import inspect_file, redact

NAME, BORN = "Zoë de Vries", "1984-03-09"
RECORDS = {
    "json": json.dumps({"fullName": NAME, "dateOfBirth": BORN, "mail": "zoe@example.org"}),
    "xml": "<Persoon>\r\n<Naam>Zo&#235; de Vries</Naam><BSN>111222333</BSN></Persoon>\r\n",
    "sql": "CREATE TABLE staff (name text, date_of_birth date);\n"
    f"INSERT INTO staff VALUES ('{NAME}', '{BORN}'), ('Daan Bakker', '1979-11-02');\n",
    "vcf": f"BEGIN:VCARD\r\nFN:{NAME}\r\nBDAY:19840309\r\nEND:VCARD\r\n",
}


@pytest.mark.parametrize("ending", RECORDS)
def test_the_ending_changes_neither_the_verdict_nor_the_text(drive, settings, ending):
    seen = {}
    for each in (ending, "txt", "log"):
        (drive / f"export.{each}").write_bytes(RECORDS[ending].encode())
        seen[each] = inspect_file(drive / f"export.{each}", settings)
    [(level, _, _)] = {(each.level, each.score, each.people) for each in seen.values()}
    assert level in ("medium", "high")
    plain = seen["txt"]
    assert plain.text == RECORDS[ending]
    assert plain.entities
    assert all(plain.text[each.start : each.end] == each.text for each in plain.entities)
    found = sorted(each.text for each in plain.entities + plain.decoded)
    assert found == sorted(each.text for each in seen[ending].entities)


@pytest.mark.parametrize("ending", RECORDS)
@pytest.mark.parametrize("cut", [None, -3])
def test_a_copy_keeps_its_syntax_and_name(drive, settings, tmp_path, ending, cut):
    (drive / "export.txt").write_bytes(RECORDS[ending][:cut].encode())
    redact([drive], tmp_path / "out", settings)
    copy = (tmp_path / "out" / "export.txt").read_bytes().decode()
    assert copy.startswith(RECORDS[ending][:12])
    assert not any(value in copy for value in ("Vries", "1984", "111222333"))


def test_a_copy_of_a_list_of_records_still_parses(drive, settings, tmp_path):
    names = "Maeve Whitlock", "Tobias Okafor", "Hedda Lindqvist"
    staff = [{"name": name, "ssn": 536228814 + n, "age": 40 + n} for n, name in enumerate(names)]
    (drive / "a.txt").write_text(json.dumps({"Maeve Whitlock": staff}), "utf-8")
    row = '<p name="{name}"><ssn>{ssn}</ssn><age>{age}</age></p>'
    (drive / "b.log").write_text(f"<r>{''.join(map(row.format_map, staff))}</r>", "utf-8")
    redact([drive], tmp_path / "out", settings, profile="clinical")
    [(key, rows)] = json.loads((tmp_path / "out" / "a.txt").read_bytes()).items()
    elements = ElementTree.parse(tmp_path / "out" / "b.log").getroot()
    values = [key, *(str(value) for row in rows for value in row.values())]
    values += [text for row in elements for text in (row.get("name"), *row.itertext())]
    assert len(values) == 19
    assert all(value.startswith("<") for value in values)
