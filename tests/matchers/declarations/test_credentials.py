"""Credentials in whole files, as administrators and programs leave them, and their look-alikes."""

import re
from base64 import b64encode
from pathlib import Path

import pytest
from Cryptodome.PublicKey import ECC, RSA
from stdnum import luhn

import scanner
from matchers.declarations.examples import CARDS
from matchers.declarations.secrets.places import LIKELY_PLACES, PHRASE_PLACES, SURE_PLACES
from tests.matchers.verticals import texts_of

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
_, *PARTS = re.split(
    r"(?m)^== (.+)\n", Path(__file__).with_name("credentials.txt").read_text("utf-8")
)
FILES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
# The key, and how it is exported.
KEYS = {
    "rsa": (lambda: RSA.generate(1024), {"pkcs": 1}),
    "rsa in pkcs8": (lambda: RSA.generate(1024), {"pkcs": 8}),
    "p521": (lambda: ECC.generate(curve="p521"), {"use_pkcs8": False}),
    "p256 in pkcs8": (lambda: ECC.generate(curve="p256"), {}),
    "ed25519": (lambda: ECC.generate(curve="ed25519"), {}),
}


def write(folder, name):
    (folder / name).write_bytes(MARKED.sub(r"\1", FILES[name]).encode())
    return folder / name


def secrets_in(path):
    return [each for each in scanner.inspect_file(path).entities if each.label == "SECRET"]


@pytest.mark.parametrize("name", FILES)
def test_the_marked_values_are_found_and_no_others(name, tmp_path):
    found = {each.text for each in secrets_in(write(tmp_path, name))}
    assert found == set(MARKED.findall(FILES[name]))


def test_windows_line_ends_change_nothing(tmp_path):
    for name, case in FILES.items():
        case = case.replace("\n", "\r\n")
        (tmp_path / name).write_bytes(MARKED.sub(r"\1", case).encode())
        assert {each.text for each in secrets_in(tmp_path / name)} == set(MARKED.findall(case)), (
            name
        )


def test_redaction_removes_every_one(tmp_path):
    drive = tmp_path / "drive"
    drive.mkdir()
    for name in FILES:
        write(drive, name)
    settings = scanner.Settings(ocr=False, workers=1, key_file=tmp_path / "key")
    outcomes = list(scanner.redact([drive], tmp_path / "out", settings, any_language=True))
    assert len(outcomes) == len(FILES)
    for outcome in outcomes:
        copy = Path(outcome.copy).read_text("utf-8")
        assert not [each for each in MARKED.findall(FILES[Path(outcome.path).name]) if each in copy]


def test_redaction_keeps_the_option_that_a_password_is_attached_to(tmp_path):
    (tmp_path / "dump.sh").write_text("mysqldump -u shop -pelderflower shop\n")
    settings = scanner.Settings(ocr=False, workers=1, key_file=tmp_path / "key")
    [outcome] = scanner.redact([tmp_path / "dump.sh"], tmp_path / "out", settings)
    assert Path(outcome.copy).read_text() == "mysqldump -u shop -p<SECRET-1> shop\n"


@pytest.mark.parametrize("places", [SURE_PLACES, LIKELY_PLACES, PHRASE_PLACES])
def test_every_place_compiles_and_captures_a_value(places):
    assert all(each.compiled.groups for patterns in places.patterns.values() for each in patterns)


@pytest.mark.parametrize("name", KEYS)
def test_a_private_key_in_der_is_found_and_its_public_key_is_not(name, tmp_path):
    generate, options = KEYS[name]
    key = generate()
    (tmp_path / "private").write_bytes(key.export_key(format="DER", **options))
    (tmp_path / "public").write_bytes(key.public_key().export_key(format="DER"))
    assert [each.kind for each in secrets_in(tmp_path / "private")] == ["private_key"]
    assert secrets_in(tmp_path / "public") == []


@pytest.mark.parametrize("name", ["rsa", "rsa in pkcs8", "p256 in pkcs8", "ed25519"])
def test_a_private_key_is_found_without_its_armour(name):
    generate, options = KEYS[name]
    body = b64encode(generate().export_key(format="DER", **options)).decode()
    assert texts_of("SECRET", f"signing = {body}\n") == [body]


def test_listed_test_cards_are_typed_correctly():
    assert [number for number in CARDS if not luhn.is_valid(number)] == []


@pytest.mark.parametrize(
    "number", ["4111 1111 1111 1111", "4242424242424242", "3782 822463 10005", "4000000000009995"]
)
def test_a_published_test_card_is_nobodys(number):
    text = f"Card number {number}, and card number 4539 1488 0343 6467."
    assert texts_of("CARD", text) == ["4539 1488 0343 6467"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Personnummer: 19121212-1212", []),
        ("National Insurance number: AB 12 34 56 C", []),
        ("Vul uw BSN in, bijvoorbeeld BSN 123456782.", []),
        ("expect(check({bsn: '999991772'}))", []),
        ("expect(check({bsn: '193746013'}))", ["193746013"]),
        ("BSN: 123456782", ["123456782"]),
        ("BSN: 123456782, see https://hr.example/", ["123456782"]),
        ("De test van Marieke de Vries, BSN 123456782, is gedaan.", ["123456782"]),
    ],
)
def test_a_specimen_number_is_nobodys(text, found):
    assert texts_of("NATIONAL_ID", text) == found
