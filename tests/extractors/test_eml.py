import plistlib
from base64 import encodebytes
from io import BytesIO
from zipfile import ZipFile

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
    assert reading.place_of("Růžena") == Place(("příloha.docx",), spot="paragraph 1")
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


@pytest.mark.parametrize(
    ("parameters", "body", "text"),
    [
        ("delsp=yes", b"card 4539 14 \n88 0343  \n6467\nBye\n", "card 4539 1488 0343 6467\nBye\n"),
        (
            "delsp=no",
            b"> card 4539 \n> 1488 \nMine\n-- \n From Bo",
            "> card 4539 1488\nMine\n--\nFrom Bo\n",
        ),
    ],
)
def test_flowed_lines_are_joined(parameters: str, body: bytes, text: str) -> None:
    mail = HEADERS + f"Content-Type: text/plain; Format=Flowed; {parameters}\n\n".encode() + body
    assert read(mail, "a.eml").parts["body"] == text


def test_declared_latin_1_is_the_windows_code_page() -> None:
    mail = (
        HEADERS
        + b"Content-Type: text/plain; charset=ISO-8859-1\n\n"
        + "Žofie Šimáková".encode("cp1252")
    )
    assert read(mail, "a.eml").parts["body"] == "Žofie Šimáková\n"


def test_what_a_mail_program_does_not_show_is_hidden_text() -> None:
    added = b"Received: from pc ([192.0.2.7])\nX-Customer: Olga\nMessage-ID: <77@example.org>\n"
    mail = added + with_part("X-Empty: yes", b"").replace(b"\n\n--B", b"\n\nPIN 4321\n--B", 1)
    reading = read(mail, "a.eml")
    assert all(reading.place_of(text).hidden for text in ("192.0.2.7", "Olga", "PIN 4321"))
    assert "77@" not in reading.text


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", ["12.emlx", "12.partial.emlx", "saved"])
def test_apple_mail(name: str, line_end: bytes) -> None:
    mail = eml_file("Hej Åsa", attachments={"a.docx": docx_file("Růžena")}).replace(b"\r\n", b"\n")
    data = b"%-10d\n%s%s" % (len(mail), mail, plistlib.dumps({"flags": 8, "subject": "Keys"}))
    reading = read(data.replace(b"\n", line_end), name)
    assert (reading.format, reading.gaps) == ("emlx", [])
    assert (reading.parts["body"], reading.parts["properties"]) == ("Hej Åsa\n", "Keys\n")
    assert reading.place_of("Růžena").members == ("a.docx",)


def test_an_attachment_of_100_megabytes_is_read() -> None:
    archive = BytesIO()
    with ZipFile(archive, "w") as writing:
        writing.writestr("film.bin", bytes(100 << 20))
        writing.writestr("note.txt", "Olga Brandt")
    headers = "Content-Type: application/zip; name=a.zip"
    reading = read(base64_part(headers, archive.getvalue()), "a.eml")
    assert reading.place_of("Olga Brandt").members == ("a.zip", "note.txt")
    assert reading.unread == [(Status.UNSUPPORTED, ("a.zip", "film.bin"))]
