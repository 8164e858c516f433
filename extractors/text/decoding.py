"""Bytes to text. chardet decides; this module only chooses what it gets to see."""

import re
from io import BytesIO
from typing import IO, NamedTuple

OPENING_BYTES = 128  # enough for any signature
SAMPLE_BYTES = 64_000

# What office computers write. With every rarity allowed, short texts come out as Celtic or EBCDIC.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("iso8859-2", "cp437", "cp852", "cp866", "koi8-r"),
    *("cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
)

# Terminal colours and the DOS end-of-file mark would make a short text look binary.
_HARMLESS_CONTROLS = re.compile(rb"\x1b\[[\d;]*[mK]|(?<=\n)\x1a\Z")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Detection(NamedTuple):
    encoding: str | None  # None if the bytes are not text
    media_type: str


def detect(file: IO[bytes]) -> Detection:
    import chardet

    sample = _HARMLESS_CONTROLS.sub(b"", _telling_sample(file))
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)
    return Detection(found["encoding"], found["mime_type"] or "")


def _telling_sample(file: IO[bytes]) -> bytes:
    """The opening of a file, and then its first lines that are not ASCII, however late they come.

    ASCII fits every encoding, so it only dilutes the evidence.
    """
    opening = file.read(OPENING_BYTES) + file.readline(SAMPLE_BYTES)
    if b"\0" in opening:  # binary or UTF-16, where bytes make no lines
        return opening + file.read(SAMPLE_BYTES)
    while chunk := file.read(SAMPLE_BYTES) + file.readline(SAMPLE_BYTES):
        if not chunk.isascii():
            lines = chunk.splitlines(keepends=True)
            telling = (line for line in lines if not line.isascii() or b"charset" in line)
            return opening + b"".join(telling)
    return opening


def decode(data: bytes, declared: str | None = None) -> str:
    """Decode text that is in memory, by its declared encoding if that fits.

    >>> decode("Dvořák".encode("cp1250"), "windows-1250")
    'Dvořák'
    >>> decode("Dvořák".encode(), "us-ascii")
    'Dvořák'
    """
    try:
        return without_surrogates(data.decode(declared or "ascii"))
    except (LookupError, ValueError):
        return data.decode(detect(BytesIO(data)).encoding or "utf-8", errors="replace")


def without_surrogates(text: str) -> str:
    """Make text encodable without moving any offset."""
    return _SURROGATE.sub("\ufffd", text)
