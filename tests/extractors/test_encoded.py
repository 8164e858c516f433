"""Content that is encoded inside text is read, and noise is left alone."""

import gzip
import hashlib
import json
import quopri
import random
import textwrap
import tracemalloc
import uuid
from base64 import b64encode, encodebytes, urlsafe_b64encode
from binascii import b2a_uu
from io import BytesIO
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors import Place, Status, extract
from extractors.encoded import streaming, stretches
from tests.extractors.damage import sample_file
from tests.extractors.reading import quick, read
from tests.files import docx_file, eml_file, pdf_file, png_file, zip_file

NOTE = "Tenant Růžena Šťastná,\ncard 4539 1488 0343 6467"


def base64(data: bytes) -> str:
    return b64encode(data).decode()


def wrapped(text: str, width: int, line_end: str = "\n") -> str:
    return line_end.join(text[start : start + width] for start in range(0, len(text), width))


def hex_dump(data: bytes, group: int) -> str:
    rows = (data[start : start + 16] for start in range(0, len(data), 16))
    return "".join(
        f"\n{16 * number:08x}: {row.hex(' ', -group):<48}  |{'.' * len(row)}|"
        for number, row in enumerate(rows)
    )


def uuencoded(data: bytes) -> str:
    lines = (b2a_uu(data[at : at + 45], backtick=True) for at in range(0, len(data), 45))
    return f"\nbegin 644 letter\n{b''.join(lines).decode()}`\nend"


OF_BYTES = {
    "base64": base64,
    "url-safe, unpadded": lambda data: urlsafe_b64encode(data).decode().rstrip("="),
    "after a path": lambda data: "/api/v2/upload/" + urlsafe_b64encode(data).decode(),
    "data URL": lambda data: f"![](data:application/pdf;base64,{base64(data)})",
    "MIME": lambda data: "\n" + encodebytes(data).decode(),
    "quoted in a reply": lambda data: "\n> " + wrapped(base64(data), 72, "\r\n> "),
    "indented": lambda data: "|\n    " + wrapped(base64(data), 70, "\n    "),
    "in a JSON string": lambda data: json.dumps(encodebytes(data).decode()).replace("/", "\\/"),
    "in a form": lambda data: "id=7&file=" + quote_plus(base64(data)),
    "in a calendar": lambda data: (
        "\n" + wrapped("ATTACH;VALUE=BINARY:" + base64(data), 74, "\r\n ")
    ),
    "in a directory export": lambda data: "\n" + wrapped("jpegPhoto:: " + base64(data), 76, "\n "),
    "in a program's strings": lambda data: '(\n  "' + wrapped(base64(data), 64, '"\n  "') + '")',
    "in comments": lambda data: "\n# " + wrapped(base64(data), 64, "\n# "),
    "twice": lambda data: base64(base64(data).encode()),
    "hex": lambda data: data.hex(),
    "MySQL": lambda data: f"(1,0x{data.hex().upper()})",
    "PostgreSQL": lambda data: f"'\\x{data.hex()}'",
    "wrapped hex": lambda data: "\n" + wrapped(data.hex(), 60),
    "spaced hex": lambda data: data.hex(" "),
    "registry": lambda data: "hex:" + wrapped(data.hex(","), 75, "\\\r\n  "),
    "C array": lambda data: "{" + ", ".join(f"0x{byte:02x}" for byte in data) + "}",
    "xxd": lambda data: hex_dump(data, 2),
    "hexdump": lambda data: hex_dump(data, 1),
    "uuencode": uuencoded,
    "Python's bytes": repr,
}
OF_TEXT = {
    "percent": lambda text: "/pay?note=" + quote(text),
    "form": lambda text: "note=" + quote_plus(text),
    "JavaScript": lambda text: "".join(f"%u{ord(sign):04X}" for sign in text),
    "JSON": json.dumps,
    "JSON in JSON": lambda text: json.dumps(json.dumps({"note": text})),
    "calendar": lambda text: (
        "\n"
        + wrapped(
            "DESCRIPTION:Please call on Monday. " + text.replace(",", "\\,").replace("\n", "\\n"),
            70,
            "\r\n\t",
        )
    ),
    "quoted-printable": lambda text: quopri.encodestring(text.encode()).decode(),
    "character references": lambda text: "".join(f"&#{ord(sign)};" for sign in text),
    "octal": lambda text: "".join(f"\\{byte:03o}" for byte in text.encode()),
    "PowerShell": lambda text: "-EncodedCommand " + base64(text.encode("utf-16-le")),
    "a serialised object": lambda text: base64(
        b"\x80\4\x95\0\0\x8c" + b"sessions.models.Note\0" + text.encode() + b"\x94\0"
    ),
    "gzip": lambda text: base64(gzip.compress(text.encode())),
}


def logged(encoded: str) -> bytes:
    return f"09:00 started\n09:01 got {encoded}\n09:02 done\n".encode()


@pytest.mark.parametrize("encoding", OF_BYTES)
@pytest.mark.parametrize("document", [pdf_file("Olga Brandt"), docx_file("Olga Brandt")], ids=len)
def test_an_encoded_document_is_a_member(encoding, document) -> None:
    reading = read(logged(OF_BYTES[encoding](document)), "server.log")
    assert len(reading.place_of("Olga Brandt").members) >= 1
    assert reading.gaps == []


@pytest.mark.parametrize("encoding", ["base64", "MIME", "PostgreSQL", "xxd", "Python's bytes"])
@pytest.mark.parametrize(
    "format", ["access", "dbf", "dicom", "sas", "spss", "stata", "tar", "zlib"]
)
def test_every_format_with_a_magic_number_is_a_member(format, encoding) -> None:
    document = sample_file(format, "Olga Brandt, who rents the flat on the second floor")
    reading = read(logged(OF_BYTES[encoding](document)), "server.log")
    assert any("Olga Brandt" in block.text for block in reading.blocks if block.place.members)
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("head", "status"),
    [(b"\3\xd9\xa2\x9a\x67\xfb\x4b\xb5", Status.ENCRYPTED), (b"PGDMP\1", Status.UNSUPPORTED)],
)
def test_an_encoded_file_that_no_reader_takes_is_a_gap(head, status) -> None:
    reading = read(logged(base64(head + random.Random(0).randbytes(300))), "server.log")
    assert reading.unread == [(status, ("file at line 2",))]


@pytest.mark.parametrize("start", [b"\x78\x9c", b"\x03\x18\x01\x01", bytes(4), b"\0\1\0\0"])
def test_noise_that_opens_like_a_file_adds_nothing(start) -> None:
    chance = random.Random(7)
    tokens = (base64(start + chance.randbytes(size)) for size in [40, 62, 300] * 100)
    text = "".join(f"token: {token}\n" for token in tokens)
    reading = read(text.encode(), "tokens.log")
    assert (reading.text == text, reading.gaps) == (True, [])


@pytest.mark.parametrize("encoding", [*OF_BYTES, *OF_TEXT])
def test_encoded_text_is_read_after_the_unchanged_text(encoding) -> None:
    encoded = OF_TEXT[encoding](NOTE) if encoding in OF_TEXT else OF_BYTES[encoding](NOTE.encode())
    reading = read(logged(encoded), "server.log")
    assert reading.text.startswith(logged(encoded).decode())
    assert all(line in reading.text for line in NOTE.splitlines())
    assert reading.gaps == []


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("a.csv", lambda text: f'id,file\n1,"{text}"\n'.encode()),
        ("a.json", lambda text: json.dumps({"log": f"we sent {text} today"}).encode()),
        ("a.xml", lambda text: f"<r><a>we sent {text}</a></r>".encode()),
        ("a.html", lambda text: f"<html><pre>{text}</pre>".encode()),
        ("a.docx", docx_file),
        ("a.eml", eml_file),
        ("a.zip", lambda text: zip_file({"a.log": text.encode()})),
    ],
)
def test_every_format_is_decoded(name, build) -> None:
    reading = read(build(encodebytes(pdf_file("Olga Brandt")).decode()), name)
    assert "Olga Brandt" in reading.text
    assert reading.gaps == []


def test_a_document_in_narrow_lines() -> None:
    reading = read(wrapped(base64(pdf_file("Olga Brandt")), 32).encode(), "a.txt")
    assert (reading.place_of("Olga Brandt").members, reading.gaps) == (("file at line 1",), [])


def test_the_next_row_does_not_continue_a_cell() -> None:
    reading = read(f"id,note\n1,{NOTE.encode().hex()}\n41,x\n".encode(), "a.csv")
    assert f"{NOTE}\n" in reading.text


def test_a_decoded_value_has_its_label_and_its_place() -> None:
    value = base64(b"111222333")
    reading = read(logged(f"login ok, bsn={value}"), "a.log")
    assert reading.place_of("bsn=111222333") == Place(part="decoded", spot="line 2", hidden=True)
    reading = read(f"name,bsn\nOlga,{value}\n".encode(), "a.csv")
    assert reading.place_of("bsn: 111222333").spot == "B2"


def test_a_bounce_gives_up_the_attachments_that_it_quotes() -> None:
    attachments = {
        "staff.docx": docx_file("Olga Brandt"),
        "vault.bin": random.Random(1).randbytes(900),
    }
    original = eml_file("Příloha je níže", attachments=attachments).decode()
    for quoted in (original, textwrap.indent(original, "> ")):
        reading = read(eml_file("Delivery failed.\n\n" + quoted), "bounce.eml")
        assert reading.place_of("Olga Brandt").members == ("staff.docx",)
        assert reading.unread == [(Status.UNSUPPORTED, ("vault.bin",))]


def test_encoded_words_in_a_quoted_header() -> None:
    assert "Åsa Öberg" in read(b"> To: =?iso-8859-1?Q?=C5sa_=D6berg?= <a@b.se>", "a.txt").text


@pytest.mark.parametrize("lines", [1, 40, 9000])
@pytest.mark.parametrize("odd", ["", " "])
@pytest.mark.parametrize(
    ("first", "second"),
    [("ascii", "utf-16-le"), ("utf-8", "utf-16"), ("ascii", "utf-16-be"), ("utf-16", "ascii")],
)
def test_text_appended_in_another_width_is_read_or_a_gap(first, second, odd, lines) -> None:
    added = "Olga Brandt paid with card 4539 1488 0343 6467\r\n"
    data = (f"Job started{odd}.\r\n" * lines).encode(first) + (odd + added).encode(second)
    reading = read(data, "backup.log")
    assert added.strip() in reading.text or (reading.gaps and lines == 1)


@quick
@given(st.integers(0, 140_000), st.sampled_from(["MIME", "base64", "hex", "in a form"]))
def test_where_blocks_end_does_not_matter(before, encoding) -> None:
    document = zip_file(
        {"a.txt": b"Olga Brandt", "b.txt": random.Random(0).randbytes(60_000).hex().encode()}
    )
    text = ("all is well\n" * 12_000)[:before] + f" {OF_BYTES[encoding](document)}\nq=Jan%20Berg\n"
    reading = read(text.encode(), "a.log")
    assert (reading.text.count("Olga Brandt"), reading.text.count("Jan Berg")) == (1, 1)
    assert reading.gaps == []


def test_random_tokens_and_hashes_add_nothing() -> None:
    chance = random.Random(7)
    lines = []
    for size in [9, 12, 16, 20, 32, 48, 64, 300] * 500:
        noise = chance.randbytes(size)
        lines += [
            f"a {base64(noise)} b {noise.hex()} {uuid.UUID(bytes=hashlib.md5(noise).digest())}"
        ]
        lines += [f"{chance.randrange(10**20)} {noise[:12].hex(':')}", encodebytes(noise).decode()]
    text = "\n".join(lines)
    reading = read(text.encode(), "tokens.log")
    assert (reading.text == text, reading.gaps) == (True, [])


@pytest.mark.parametrize(
    "text",
    [
        r"See C:\new\table.xlsx or \\server\reports, and \textbf{note} it\newline.",
        'printf("%20s %02d\\n", name); echo %DATE%; 50% of 20%',
        "arbeidsongeschiktheidsverzekering AbstractSingletonProxyFactoryBean",
        'SIGNATURES = ["89504e470d0a1a0a0000", "JVBERi0xLjMK", b"%PDF-1.4"]',
        "委员会于星期一开会讨论了明年的预算和人员安排。",
    ],
)
def test_ordinary_text_is_not_decoded(text) -> None:
    assert list(stretches(text)) == []


def test_an_encoded_picture_is_a_gap_unless_it_is_an_icon() -> None:
    for side, unread in [(16, []), (600, [(Status.NEEDS_OCR, ("file at line 1",))])]:
        style = f"a {{ background: url(data:image/png;base64,{base64(png_file(side))}) }}"
        assert read(style.encode(), "site.css").unread == unread


def test_a_cut_document_is_a_gap() -> None:
    reading = read(logged(base64(docx_file("Olga"))[:500] + "..."), "a.log")
    assert reading.unread == [(Status.FAILED, ("file at line 2",))]


def test_layers_count_as_nesting() -> None:
    text = "Olga Brandt"
    for _ in range(12):
        text = quote(text)
    assert [gap.reason for gap in read(text.encode(), "a.log").gaps] == [
        "more than 8 levels of nesting"
    ]


def test_a_run_past_the_limit_is_a_gap(monkeypatch) -> None:
    monkeypatch.setattr(streaming, "MAX_ENCODED_CHARACTERS", 100_000)
    reading = read(encodebytes(b"all is well\n" * 30_000), "a.log")
    assert Status.TOO_LARGE in {gap.status for gap in reading.gaps}


@pytest.mark.parametrize("line", ["GET /a?name=Olga%20Brandt" + " ok" * 300, "f0e1d2c3" * 120])
def test_memory_does_not_grow_with_the_file(line) -> None:
    read(line.encode(), "a.log")  # loads what is imported lazily
    file = BytesIO((line + "\n").encode() * 6000)
    tracemalloc.start()
    size = sum(len(block.text) for block in extract(file, "a.log").items)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < size / 2


def test_the_last_word_of_a_member_does_not_run_into_the_next() -> None:
    archive = zip_file({"a.txt": b"card 4539148803436467", "b.txt": b"2024 budget"})
    assert read(archive, "a.zip").text == "card 4539148803436467\n2024 budget"
