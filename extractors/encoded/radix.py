"""Finds bytes that are written as Base64, as hexadecimal digits or by uuencode.

Only the first few bytes of a token are decoded to see whether it is content, so hashes, keys and
long words cost next to nothing.
"""

import binascii
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from extractors.encoded.content import Stretch, is_document, is_meaningful_text
from extractors.identity.magic import MAGIC_BYTES, may_start_document, starts_document
from extractors.text.remnants import text_runs

HEAD_CHARACTERS = 64
MAGIC_CHARACTERS = 3 * MAGIC_BYTES  # two digits to a byte, and line ends
MIN_WRAPPED_WIDTH = 40  # narrower lines are more often a list of values
HEADERS_CHARACTERS = 600  # how far above a quoted attachment its MIME headers may start

# `re` skips fastest to a first character that stands alone, so that is how these patterns start.
_TOKEN = re.compile(r"([A-Za-z0-9+/_-][A-Za-z0-9+/_-]{10,}+)=*+")
_SPACED_BYTES = re.compile(r"[0-9][0-9a-fA-F]([-:, ])(?: ?(?:0x)?[0-9a-fA-F]{2}\1){5}")

# A cell has a space for each line end. Mail quotes its lines, and programs make them strings.
_NEXT_LINE = re.compile(
    r"(?:[\"']?[ ,+\\]{0,3}\r?\n[>#\"' \t]*+| )([A-Za-z0-9+/_-]++)(=*+)(?![:.]\w)"
)
_HEX_TOKEN = re.compile(r"(?:0?[xX])?((?:[0-9a-fA-F]{2}){9,}+[0-9a-fA-F]?)")
_PATH_PREFIX = re.compile(r"(?:[a-z0-9]{0,20}+[/_-])++")
_PHRASE = re.compile(rb"[\w .,:@/-]{18}")
_BASE64_ZEROS = "A" * 16  # which are hexadecimal digits too
_FROM_URL_SAFE = str.maketrans("-_", "+/")

_SPACED_HEX = re.compile(
    r"\b(?:0x)?[0-9a-fA-F]{2}([-:, ])"
    r"(?:(?:\\?\s){0,12}+(?:0x)?[0-9a-fA-F]{2}(?:\1|(?![\w:-]))){8,}+"
)
_NOT_HEX = re.compile(r"0x|[^0-9a-fA-F]")
_DUMP_ROW = re.compile(
    r"[ \t]*+(?:0x)?[0-9a-fA-F]{3,15}0:?[ \t]{1,4}+"
    r"((?:[0-9a-fA-F]{4}\b ?){1,8}+|(?:[0-9a-fA-F]{2}\b(?:-| {1,2}+)?){1,16}+).*+\n?"
)
_DUMP = re.compile(rf"^(?=[ \t]*+(?:0x)?0{{4}})(?:{_DUMP_ROW.pattern}){{2,}}+", re.MULTILINE)
_UUENCODED = re.compile(
    r"begin [0-7]{3,4} (?P<name>[^\r\n]++)\r?\n(?P<lines>(?:[!-M][ -`]++\r?\n)++)"
)

_MIME_HEADERS = re.compile(
    r"(?im)^[> \t]*content-transfer-encoding: *base64\s*\n(?:.*[:=].*\n)*[> \t\r\n]*\Z"
)
_PART_START = re.compile(r"(?m)^[> \t]*--\S")
_FILE_NAME = re.compile(r'(?i)name="?([^"\r\n;]+)')

Decoder = Callable[[str], bytes]


def base64_and_hex(text: str, start: int, end: int) -> Iterator[Stretch]:
    while token := _TOKEN.search(text, start, end):
        if token[0].isalpha() and token[0][1:].islower():  # a long word
            start = token.end()
        elif stretch := _quoted_attachment(text, token, end) or _encoded_content(text, token, end):
            yield stretch
            start = stretch.end
        else:
            start = _end_of_noise(text, token, end)


def spaced_hex(text: str, start: int, end: int) -> Iterator[Stretch]:
    """Find bytes that stand apart, as in "4a 61 6e 61" or "0x4a, 0x61"."""
    if not _SPACED_BYTES.search(text, start, end):
        return
    for match in _SPACED_HEX.finditer(text, start, end):
        if data := _content(_NOT_HEX.sub("", match[0]), _from_hex):
            yield Stretch(*match.span(), "hex", data)


def hex_dumps(text: str, start: int, end: int) -> Iterator[Stretch]:
    """Find rows of an offset and sixteen bytes, as xxd, hexdump and debuggers print them."""
    for match in _DUMP.finditer(text, start, end) if text.find("0000", start, end) >= 0 else ():
        if data := _content(_NOT_HEX.sub("", "".join(_DUMP_ROW.findall(match[0]))), _from_hex):
            yield Stretch(*match.span(), "hex", data)


def uuencoded_files(text: str, start: int, end: int) -> Iterator[Stretch]:
    for match in _UUENCODED.finditer(text, start, end):
        with suppress(binascii.Error):
            data = b"".join(map(binascii.a2b_uu, match["lines"].splitlines()))
            yield Stretch(*match.span(), "uuencode", data, match["name"])


def _quoted_attachment(text: str, token: re.Match[str], end: int) -> Stretch | None:
    """MIME headers declare a file, which must be read or leave a gap whatever its bytes are."""
    start = token.start()
    if len(token[0]) < MIN_WRAPPED_WIDTH or "\n" not in text[max(start - 8, 0) : start]:
        return None
    above = text[max(start - HEADERS_CHARACTERS, 0) : start]
    if "base64" not in above.lower():
        return None
    headers = _PART_START.split(above)[-1]
    if not _MIME_HEADERS.search(headers) or "signature" in headers:
        return None
    digits, end = _unwrapped(text, token, end, "Base64")
    name = _FILE_NAME.search(headers)
    return Stretch(start, end, "Base64", _from_base64(digits), name[1] if name else "")


def _encoded_content(text: str, token: re.Match[str], end: int) -> Stretch | None:
    head = token[1][:HEAD_CHARACTERS]
    for encoding, skipped, decoder in _readings(head):
        opening = decoder(head[skipped:])
        narrowest = min(len(head), MIN_WRAPPED_WIDTH)
        if may_start_document(opening):
            reach = min(end, token.start() + MAGIC_CHARACTERS)
            digits, _ = _unwrapped(text, token, reach, encoding, narrowest)
            is_file = starts_document(decoder(digits[skipped:MAGIC_CHARACTERS]))
        else:
            is_file = starts_document(opening)
        if is_file or _has_text(opening):
            least_width = narrowest if is_file else MIN_WRAPPED_WIDTH
            digits, last = _unwrapped(text, token, end, encoding, least_width)
            if data := _content(digits[skipped:], decoder):
                is_after_path = skipped and encoding == "Base64"
                return Stretch(
                    token.start() + (skipped if is_after_path else 0), last, encoding, data
                )
    return None


def _readings(head: str) -> Iterator[tuple[str, int, Decoder]]:
    """Yield each encoding that a token may be in, and how many characters precede its digits."""
    if hexadecimal := _HEX_TOKEN.fullmatch(head):
        yield "hex", hexadecimal.start(1), _from_hex
    if head.startswith(_BASE64_ZEROS) or not (hexadecimal or head.islower()):
        yield "Base64", 0, _from_base64
        if path := _PATH_PREFIX.match(head):
            yield "Base64", path.end(), _from_base64


def _unwrapped(
    text: str, token: re.Match[str], end: int, encoding: str, least_width: int = MIN_WRAPPED_WIDTH
) -> tuple[str, int]:
    """Give the digits of a token and of the lines that continue it, and where they end."""
    lines, position, width = [token[1]], token.end(), least_width
    is_padded = token.end() > token.end(1)
    while not is_padded and (line := _NEXT_LINE.match(text, position, end)):
        if "\n" in line[0] and text.startswith("\t", line.end()):  # the next row of a table
            break
        if len(line[1]) < width:  # the last line, or a word that follows
            written = sum(map(len, lines)) + len(line[1]) + len(line[2])
            is_whole = written % 4 == 0 if encoding == "Base64" else not _NOT_HEX.search(line[1])
            if is_whole and len(lines[-1]) >= least_width:
                return "".join([*lines, line[1]]), line.end()
            break
        lines.append(line[1])
        position, width, is_padded = line.end(), len(line[1]), bool(line[2])
    return "".join(lines), position


def _end_of_noise(text: str, token: re.Match[str], end: int) -> int:
    """Pass the further lines of a wrapped key or certificate, of which one alone may be text."""
    position, width = token.end(), len(token[0])
    while width >= MIN_WRAPPED_WIDTH and text[position - 1] != "=":
        line = _NEXT_LINE.match(text, position, end)
        if not line or len(line[1]) != width or line[0].startswith(" "):
            break
        position = line.end()
    return position


def _content(digits: str, decoder: Decoder) -> bytes | None:
    data = decoder(digits)
    if is_document(data) or is_meaningful_text(data):
        return data
    # A program's serialised object has its strings between binary bytes.
    return "\n".join(text_runs(data, "utf-8")).encode() if _PHRASE.search(data) else None


def _has_text(opening: bytes) -> bool:
    return is_meaningful_text(opening) or _PHRASE.search(opening) is not None


def _from_base64(digits: str) -> bytes:
    whole = digits[:-1] if len(digits) % 4 == 1 else digits
    return binascii.a2b_base64(whole.translate(_FROM_URL_SAFE) + "==")


def _from_hex(digits: str) -> bytes:
    end = other.start() if (other := _NOT_HEX.search(digits)) else len(digits)
    return bytes.fromhex(digits[: end - end % 2])
