"""Records that are saved as `.txt` or `.log` count as they do under their own ending."""

import json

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
