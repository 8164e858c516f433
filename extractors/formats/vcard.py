"""vCard 2.1 to 4.0, each property under the label that an address book gives it."""

import re
from binascii import a2b_base64, a2b_qp
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper

from extractors.data.fields import BLANK, Line, joined
from extractors.failures import damaged, salvaging
from extractors.limits import MAX_VALUE_CHARACTERS, too_large
from extractors.source import Member, Piece, Source
from extractors.text.decoding import decode

STREAMS = True

_LABELS = {
    "FN": "name",
    "N": "name",
    "ADR": "address",
    "LABEL": "address",
    "TEL": "phone",
    "BDAY": "date of birth",
    "ORG": "company",
    "TITLE": "job title",
}
_BOOKKEEPING = frozenset({"END", "VERSION", "PRODID", "REV", "X-ABUID"})

_PROPERTY = re.compile(rb'(?:[\w-]+\.)?([\w-]+)((?:;(?:"[^"]*+"|[^":])*+)?):(.*)', re.DOTALL)
_CHARSET = re.compile(r'charset="?([\w-]+)')
_BASE64 = re.compile(r"encoding=b\b|\bbase64\b")
_DATA_URL = re.compile(rb"data:[^,]*base64\\?,")
_BASE64_LINE = re.compile(rb"[\w+/]+=*")
_SPHERE = re.compile(r"\b(?:home|work)\b")
_LABEL_PARAMETER = re.compile(r'label="([^"]*)"', re.IGNORECASE)
_PART = re.compile(r"((?:\\.?|[^\\;])*+)(?:;|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"\\([nN,;:\\])")
_COMPACT_DATE = re.compile(r"^(\d{4})(\d\d)(\d\d)(?=T|$)")


def read(source: Source) -> Iterator[Piece]:
    with salvaging(_cards(source)) as intact:
        yield from joined(intact)


def _cards(source: Source) -> Iterator[Line | Member]:
    is_unicode = source.encoding.startswith("utf")
    # Properties may each have a charset, and be folded within a letter, so they stay bytes.
    read_as, kept_as = (source.encoding, "utf-8") if is_unicode else ("latin-1", "latin-1")
    encoding = "utf-8" if is_unicode else source.encoding
    file = TextIOWrapper(source.file, read_as, errors="surrogateescape")
    open_cards = 0
    for number, line in _unfolded(file, kept_as):
        if not (match := _PROPERTY.fullmatch(line)):
            yield Line(number, _decoded(line, encoding))
            continue
        name = match[1].decode().upper()
        open_cards += (name == "BEGIN") - (name == "END")
        if name == "BEGIN":
            yield BLANK
        elif name not in _BOOKKEEPING:
            yield from _property(number, name, _decoded(match[2], encoding), match[3], encoding)
    if open_cards > 0:
        raise damaged()


def _unfolded(file: TextIOWrapper, encoding: str) -> Iterator[tuple[int, bytes]]:
    whole, first = bytearray(), 1
    is_quoted = is_base64 = False
    for number, text in enumerate(iter(lambda: file.readline(MAX_VALUE_CHARACTERS + 1), ""), 1):
        line = text.removesuffix("\n").encode(encoding, errors="surrogateescape")
        if is_quoted and whole.endswith(b"=") and line.upper() != b"END:VCARD":
            whole[-1:] = line
        elif line.startswith((b" ", b"\t")):
            whole += line[1:]
        elif is_base64 and _BASE64_LINE.fullmatch(line):
            whole += line
        elif line:
            if whole:
                yield first, bytes(whole)
            whole, first = bytearray(line), number
            parameters = line.partition(b":")[0].lower()
            is_quoted, is_base64 = b"quoted-printable" in parameters, b"base64" in parameters
        if len(whole) > MAX_VALUE_CHARACTERS:
            raise too_large("characters in a value", MAX_VALUE_CHARACTERS)
    yield first, bytes(whole)


def _property(
    number: int, name: str, parameters: str, data: bytes, encoding: str
) -> Iterator[Line | Member]:
    options = parameters.lower()
    url = _DATA_URL.match(data)
    if url or _BASE64.search(options):
        if name != "KEY":  # a public certificate
            yield _attachment(f"file at line {number}", data[url.end() if url else 0 :])
        return
    if "quoted-printable" in options:
        data = a2b_qp(data)
    charset = _CHARSET.search(options)
    text = _value(name, decode(data, charset[1]) if charset else _decoded(data, encoding))
    sphere = _SPHERE.findall(options)[:1]
    label = " ".join([*sphere, _LABELS.get(name) or name.removeprefix("X-").lower()])
    for each in filter(None, [text, *map(_plain, _LABEL_PARAMETER.findall(parameters))]):
        yield Line(number, f"{label}: {each}")


def _decoded(data: bytes, file_encoding: str) -> str:
    """UTF-8 is the rule, which folding or quoting may hide from a look at the whole file."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return decode(data, file_encoding)


def _attachment(name: str, encoded: bytes) -> Member:
    return Member(name, None, lambda: BytesIO(a2b_base64(encoded + b"==")), inline=True)


def _value(name: str, text: str) -> str:
    """
    >>> _value("N", "Dlouhá;Jana;;Ing.;"), _value("ADR", ";;Husova 12;Brno;;602 00;")
    ('Ing. Jana Dlouhá', 'Husova 12, 602 00 Brno')
    """
    parts = [_plain(part) for part in _PART.findall(text)] + [""] * 7
    match name:
        case "N":
            family, given, middle, prefix, *rest = parts
            return " ".join(filter(None, [prefix, given, middle, family, *rest]))
        case "ADR":
            box, flat, street, town, region, code, *rest = parts
            parts = [box, flat, street, f"{code} {town}".strip(), region, *rest]
        case "BDAY":
            return _COMPACT_DATE.sub(r"\1-\2-\3", text)
        case _ if name != "ORG":
            return _plain(text).removeprefix("tel:")
    return ", ".join(filter(None, parts))


def _plain(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], text)
    return "\n".join(filter(None, unescaped.strip().splitlines()))
