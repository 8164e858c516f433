from base64 import encodebytes

import pytest

from extractors import Place, Status
from tests.extractors.reading import read
from tests.files import docx_file, eml_file, png_file

HEADERS = b"From: a@example.org\nTo: b@example.org\nSubject: Hello\n"


def with_part(headers: str, content: bytes) -> bytes:
    start = b"Content-Type: multipart/mixed; boundary=B\n\n--B\n\nSee below\n--B\n"
    return HEADERS + start + headers.encode() + b"\n\n" + content + b"\n--B--\n"


def base64_part(headers: str, content: bytes) -> bytes:
    return with_part(f"{headers}\nContent-Transfer-Encoding: base64", encodebytes(content))


@pytest.mark.parametrize("name", ["mail.eml", "1700000000.M1P2", "saved.txt"])
def test_headers_body_and_attachments(name: str) -> None:
    data = eml_file(
        "Dobrý den",
        sender="Jiří Dvořák <jiri@example.org>",
        subject="Výpověď",
        attachments={"příloha.docx": docx_file("Růžena")},
    )
    reading = read(data, name)
    assert reading.parts["headers"] == (
        "From: Jiří Dvořák <jiri@example.org>\nTo: team@example.org\nSubject: Výpověď\n"
    )
    assert reading.parts["body"] == "Dobrý den\n"
    assert reading.place_of("Růžena") == Place(("příloha.docx",))
    assert (reading.format, reading.gaps) == ("eml", [])


@pytest.mark.parametrize(("plain", "body"), [("Hej Åsa", "Hej Åsa\n"), ("Bo", "Hej Åsa\nBo\n")])
def test_an_alternative_is_read_if_it_says_something_else(plain: str, body: str) -> None:
    assert read(eml_file(plain, html="<p>Hej <b>Åsa</b>"), "a.eml").parts["body"] == body


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_undeclared_encodings(encoding: str) -> None:
    text = "From: Jiří Dvořák, vedoucí <jiri@example.org>\n\nPřeji příjemný večer, Růženo.\n"
    assert read(text.encode(encoding), "a.eml").text == text.replace("\n\n", "\n")


@pytest.mark.parametrize("build", [with_part, base64_part])
def test_a_forwarded_mail_is_a_member(build) -> None:
    reading = read(build("Content-Type: message/rfc822", eml_file("Hej Åsa")), "a.eml")
    assert reading.place_of("Hej Åsa") == Place(("attachment 1.eml",), part="body")


@pytest.mark.parametrize(
    ("disposition", "side", "is_gap"),
    [("inline", 16, False), ("inline", 300, True), ("attachment", 16, True)],
)
def test_only_small_inline_pictures_are_no_gap(disposition: str, side: int, is_gap: bool) -> None:
    headers = f"Content-Type: image/png\nContent-Disposition: {disposition}; filename=a.png"
    reading = read(base64_part(headers, png_file(side)), "a.eml")
    assert reading.unread == [(Status.NEEDS_OCR, ("a.png",))] * is_gap


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAGCSqG",
        b"Content-Type: multipart/encrypted; boundary=B\n\n--B\n\nVersion: 1\n--B--\n",
        b"\n-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----\n",
    ],
)
def test_encrypted_mail_shows_its_headers_only(rest: bytes) -> None:
    reading = read(HEADERS + rest, "a.eml")
    assert (list(reading.parts), reading.unread) == (["headers"], [(Status.ENCRYPTED, ())])


def test_a_signature_is_no_gap() -> None:
    assert read(base64_part("Content-Type: application/pkcs7-signature", b"\0\1"), "a").gaps == []


def test_what_follows_the_last_part_is_read() -> None:
    assert "Sent for Bo" in read(with_part("X-Empty: yes", b"") + b"Sent for Bo\n", "a.eml").text


def test_mhtml() -> None:
    data = (
        b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=B\n\n--B\n"
        b"Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
        b"<p>=C3=85sa =C3=96b=\nerg\n--B--\n"
    )
    assert read(data, "export.doc").text == "Åsa Öberg\n"
