"""Turns bytes into text, in the encoding that they declare or that chardet finds."""

import codecs
import re
from typing import NamedTuple

OPENING_BYTES = 128  # enough for any signature

# With every rarity allowed, most short European tables come out as Big5, Thai or Hebrew EBCDIC.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "iso8859-1", "iso8859-2"),
    *("cp437", "cp852", "cp866", "mac-roman", "mac-latin2", "cp500"),
    *("cp932", "cp949", "gb18030", "euc_jis_2004", "iso2022_jp_2"),
)
WIDE_ENCODINGS = ("utf-16", "utf-32")  # how their names begin
# Programs declare the first and write the second, which has more letters. Browsers read them so.
_SUPERSETS = {
    "ascii": "utf-8",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Detection(NamedTuple):
    encoding: str | None  # None if the bytes are not text
    media_type: str


def detect(data: bytes) -> Detection:
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, compat_names=False)
    return Detection(found["encoding"] and _superset(found["encoding"]), found["mime_type"] or "")


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode text that is in memory, by its declared encoding if that fits.

    >>> decode("Šárka".encode("cp1252"), "iso-8859-1"), decode("Dvořák".encode(), "us-ascii")
    ('Šárka', 'Dvořák')
    """
    try:
        return without_surrogates(data.decode(_superset(declared or "utf-8")))
    except (LookupError, ValueError):
        return data.decode(detect(data).encoding or "utf-8", errors="replace")


def without_surrogates(text: str) -> str:
    """Make text encodable without moving any offset."""
    return _SURROGATE.sub("\ufffd", text)


def _superset(encoding: str) -> str:
    return _SUPERSETS.get(codecs.lookup(encoding).name, encoding)
