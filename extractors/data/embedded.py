"""Files kept as values: in a database's BLOBs, or as Base64 in their cells and in JSON and XML."""

import binascii
import re

MIN_BASE64_CHARACTERS = 64
MIN_ENCODED_TEXT_BYTES = 200  # shorter ones are tokens and passwords, to be seen as written

_DOCUMENT_START = re.compile(
    rb"PK\x03\x04|%PDF-|\xd0\xcf\x11\xe0|\{\\rtf|<\?xml|\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*"
    rb"|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftyp|\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a"
    rb"|SQLite format|\xff\xfe.\0.\0|\xef\xbb\xbf",
    re.DOTALL,
)
_BASE64 = re.compile(r"(?:data:[^,\s]{0,200};base64,)?((?:[\w+/-]{16,}+\s*+)++[\w+/-]*+=*+)", re.A)
_FROM_URL_SAFE = str.maketrans("-_", "+/")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_SAMPLE_BYTES = 4096


def is_document(data: bytes) -> bool:
    return _DOCUMENT_START.match(data) is not None


def is_text(data: bytes) -> bool:
    """Of a hash, or other noise, one byte in ten is a control character."""
    return _CONTROL.search(data, 0, _SAMPLE_BYTES) is None


def base64_file(value: str) -> bytes | None:
    """The document or text that a value encodes; nothing for keys, hashes and plain words.

    >>> base64_file("JVBERi0xLjcK" * 6)[:8], base64_file("deadbeef" * 8)
    (b'%PDF-1.7', None)
    """
    if len(value) < MIN_BASE64_CHARACTERS or not (encoded := _BASE64.fullmatch(value)):
        return None
    try:
        data = binascii.a2b_base64(encoded[1].translate(_FROM_URL_SAFE) + "==")
    except binascii.Error:
        return None
    is_long_text = len(data) >= MIN_ENCODED_TEXT_BYTES and is_text(data) and b" " in data
    return data if is_document(data) or is_long_text else None
