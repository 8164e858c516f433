import base64
import gzip
import io
import json
import quopri
import random
import re
import sys
from email.message import EmailMessage
from urllib.parse import quote, quote_plus

import pytest

from extractors import Block, extract
from scanner.redaction import file

RECORD = "Employee Edwina Růžičková, card number 4539 1488 0343 6467, is on leave."
ORIGINALS = re.compile("(?i)edwina|ičkov|1488.{0,3}0343|0343.{0,3}6467")
BEFORE, AFTER = "The job started.\n", "\nThe job ended.\n"


def b64(data):
    return base64.b64encode(data).decode()


def bounce():
    mail = EmailMessage()
    mail.set_content("See attached.")
    mail.add_attachment(RECORD.encode() * 3, "text", "csv", filename="list.csv")
    return f"From: daemon@firm.test\nSubject: failure\n\n{BEFORE}{mail.as_string()}{AFTER}"


ENCODED = {
    "base64": b64(RECORD.encode()),
    "long": base64.encodebytes(f"{RECORD}\n{'It rains. ' * 9000}{RECORD}".encode()).decode(),
    "gzip": b64(gzip.compress(RECORD.encode())),
    "hex": RECORD.encode().hex(),
    "percent": f"GET /apply?note={quote(RECORD)}&page=2",
    "form": f"GET /apply?note={quote_plus(RECORD)}&page=2",
    "twice": f"GET /go?to={quote(quote(RECORD))}",
    "nested": f"GET /go?data={quote(b64(json.dumps(RECORD).encode()), safe='')}",
    "json": f"got {json.dumps({'note': RECORD})}",
    "references": RECORD.encode("ascii", "xmlcharrefreplace").decode(),
    "printable": quopri.encodestring(RECORD.encode()).decode(),
    "wide": BEFORE * 300 + RECORD.encode("utf-16-le").decode("latin-1"),
}


def seen_by_a_scan(path):
    items = list(extract(io.BytesIO(path.read_bytes()), path.name).items)
    assert all(isinstance(item, Block) for item in items)
    return "".join(item.text for item in items)


@pytest.mark.parametrize("mode", ["tag", "mask", "pseudonym"])
def test_encoded_values_go_and_the_rest_stays(run, drive, mode):
    files = {f"{name}.log": BEFORE + text + AFTER for name, text in ENCODED.items()}
    files["table.csv"] = f"step,data\n{BEFORE.strip()},{ENCODED['base64']}\n{AFTER.strip()},\n"
    outcomes = run(files | {"bounce.eml": bounce()}, mode=mode)
    for name, outcome in outcomes.items():
        assert "6467" in seen_by_a_scan(drive / name), name
        assert outcome.copy, (name, outcome.reason)
        text = seen_by_a_scan(outcome.copy)
        assert not ORIGINALS.search(text.replace("\0", "")), name
        assert BEFORE.strip() in text
        assert AFTER.strip() in text


def test_escapes_stay_around_the_values_and_what_goes_whole_is_listed(run):
    harmless = b64(b"The canteen is closed on Monday.")
    files = {f"{name}.log": ENCODED[name] for name in ("percent", "json", "base64")}
    outcomes = run(files | {"harmless.log": harmless})
    copies = {name: each.copy.read_text() for name, each in outcomes.items()}
    cleaned = "Employee <PERSON-1>, card number <CARD-1>, is on leave."
    assert copies == {
        "percent.log": f"GET /apply?note={quote(cleaned, safe='<>')}&page=2",
        "json.log": f"got {json.dumps({'note': cleaned})}",
        "base64.log": "<ENCODED>",
        "harmless.log": harmless,
    }
    assert outcomes["base64.log"].left_out == ("cannot be cleaned: content in Base64",)


def test_a_value_in_a_mails_link_goes_with_the_link(run):
    mail = EmailMessage()
    mail["From"] = "hr@firm.test"
    mail.set_content(f'<a href="https://firm.test/?n={quote(RECORD)}">Leave</a>', subtype="html")
    text = seen_by_a_scan(run({"a.eml": mail.as_bytes()})["a.eml"].copy)
    assert "Leave" in text
    assert not ORIGINALS.search(text)


@pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the patch")
@pytest.mark.parametrize("mode", ["tag", "mask", "pseudonym"])
@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (ENCODED["hex"], "original value: CARD"),
        (b64(b"%PDF-1.4 " + bytes(60)), "could not be read"),
    ],
    ids=["value", "gap"],
)
def test_a_copy_that_hides_something_is_withheld(run, out, monkeypatch, mode, slip, cause):
    def rewrite(original, name, copy, *rest, real=file.rewrite):
        rewritten = real(original, name, copy, *rest)
        copy.write(f"\n{slip}\n".encode())
        return rewritten

    monkeypatch.setattr(file, "rewrite", rewrite)
    outcome = run({"a.txt": RECORD}, mode=mode)["a.txt"]
    assert outcome.status == "withheld"
    assert cause in outcome.reason
    assert not list(out.iterdir())


def test_bytes_that_are_no_language_reach_no_copy(run, drive):
    noise = bytes(random.Random(0).choices([*range(0x21, 0x7F), *range(0xA1, 0x100)], k=40_000))
    outcome = run({"a.txt": b"Dear Sarah Whitlock, thank you.\n" * 600 + noise})["a.txt"]
    with (drive / "a.txt").open("rb") as original:
        assert not all(isinstance(item, Block) for item in extract(original, "a.txt").items)
    assert outcome.status == "withheld"
    assert "could not be read to check it" in outcome.reason
