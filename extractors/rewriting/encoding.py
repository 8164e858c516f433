"""Writes text in the encoding that it was read in."""

import codecs
import unicodedata
from collections.abc import Iterable
from typing import BinaryIO

from extractors.source import Source
from extractors.text.decoding import WIDE_ENCODINGS

# Python would write these in this machine's byte order, whichever the file has.
_BIG_ENDIAN_MARKS = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


def own_encoding(source: Source) -> tuple[str, str]:
    """The encoding for the copy, and what to write before its text."""
    opening = source.file.read(4)
    source.file.seek(0)
    mark = _BIG_ENDIAN_MARKS.get(source.encoding)
    if mark and opening.startswith(mark):
        return f"{source.encoding}-be", "\ufeff"
    return "utf-8" if source.encoding == "ascii" else source.encoding, ""


def write_encoded(texts: Iterable[str], out: BinaryIO, encoding: str, opening: str) -> None:
    """A letter that the encoding lacks loses its accent."""
    encoder = codecs.getincrementalencoder(encoding)("surrogateescape")
    out.write(encoder.encode(opening) if opening else b"")
    for text in texts:
        lacking = {ord(sign): _plain(sign) for sign in set(text) if not _fits(sign, encoding)}
        out.write(encoder.encode(text.translate(lacking) if lacking else text))
    out.write(encoder.encode("", final=True))


def _fits(sign: str, encoding: str) -> bool:
    is_stray_byte = "\udc80" <= sign <= "\udcff" and not encoding.startswith(WIDE_ENCODINGS)
    return sign.isascii() or is_stray_byte or bool(sign.encode(encoding, "ignore"))


def _plain(sign: str) -> str:
    return unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode() or "?"
