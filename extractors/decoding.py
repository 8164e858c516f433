"""Bytes to text. chardet decides; this module only chooses what it gets to see."""

import re
from functools import partial
from typing import IO, NamedTuple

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


def detect(sample: bytes) -> Detection:
    import chardet

    found = chardet.detect(
        _HARMLESS_CONTROLS.sub(b"", sample), include_encodings=ENCODINGS, compat_names=False
    )
    return Detection(found["encoding"], found["mime_type"] or "")


def telling_sample(file: IO[bytes]) -> bytes:
    """The next stretch of a file that is not plain ASCII, which says nothing of an encoding."""
    for chunk in iter(partial(file.read, SAMPLE_BYTES), b""):
        if not chunk.isascii():
            return (chunk + file.read(SAMPLE_BYTES)).replace(b"\0", b"")
    return b""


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
        return data.decode(detect(data).encoding or "utf-8", errors="replace")


def without_surrogates(text: str) -> str:
    """Make text encodable without moving any offset."""
    return _SURROGATE.sub("\ufffd", text)
