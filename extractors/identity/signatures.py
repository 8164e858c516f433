"""Tells a format by the bytes that a file opens with."""

import re
from dataclasses import dataclass
from typing import IO

from extractors.blocks import Gap, Status
from extractors.failures import DAMAGED, NEEDS_PASSWORD, is_content_error
from extractors.identity.containers import ENCRYPTED_OOXML, ole_format, zip_format
from extractors.identity.textual import textual_format
from extractors.text.decoding import SAMPLE_BYTES, detect

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PDF_MAX_PREAMBLE = 1024
# Formats that chardet does not name, or may take for text.
_SIGNATURES = {
    b"%PDF-": "pdf",
    b"%!PS": "postscript",
    b"{\\rtf": "rtf",
    b"\x1f\x8b\x08": "gzip",
    b"\xfd7zXZ\0": "xz",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"SQLite format 3\0": "sqlite",
    b"\x37\x7f\x06\x82": "sqlite log",
    b"\x37\x7f\x06\x83": "sqlite log",
    b"PAR1\x15": "parquet",
    b"!BDN": "pst",
    b"\x78\x9f\x3e\x22": "tnef",
    b"\xd7\xcd\xc6\x9a": "wmf",
    b"\x01\x00\x09\x00\x00\x03": "wmf",
}
_PATTERNS = {
    re.compile(rb".{40} EMF\0\0\x01\0", re.DOTALL): "emf",
    re.compile(rb".{257}ustar(\0| {2}\0)", re.DOTALL): "tar",
    re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"): "bz2",
    re.compile(rb"PARE[^\0]{0,3}\0"): "parquet",  # encrypted
}
_DRAWINGS = frozenset({"emf", "wmf"})

_BINARY_ENDINGS = frozenset(
    {"7z", "docx", "epub", "odp", "ods", "odt", "parquet", "pdf", "pptx", "tar", "xlsx", "zip"}
)
_MEDIA_TYPE_NAMES = {"octet-stream": "unknown"}
_MEDIA_TYPE_PREFIX = re.compile(r".*(/x-|/|\.)")

_DAMAGED = Gap(Status.FAILED, DAMAGED)
_ENCRYPTED = Gap(Status.ENCRYPTED, NEEDS_PASSWORD)


@dataclass(frozen=True, slots=True)
class Identity:
    format: str
    encoding: str = "utf-8"
    is_picture: bool = False
    obstacle: Gap | None = None  # why no reader need try


def ending_of(name: str) -> str:
    _, dot, ending = name.lower().rpartition(".")
    return ending if dot else ""


def identify(file: IO[bytes], name: str) -> Identity:
    ending = ending_of(name)
    try:
        identity = _by_content(file, ending)
    except BaseException as error:
        if not is_content_error(error):
            raise
        return Identity(_promised_format(ending) or "unknown", obstacle=_DAMAGED)
    if identity.format == "unknown" and _promised_format(ending):
        return Identity(ending, obstacle=_DAMAGED)
    return identity


def _promised_format(ending: str) -> str | None:
    return ending if ending in _BINARY_ENDINGS else None


def _by_content(file: IO[bytes], ending: str) -> Identity:
    file.seek(0)
    head = file.read(SAMPLE_BYTES)
    if head.startswith(_ZIP_SIGNATURES):
        return Identity(zip_format(file))
    if head.startswith(_OLE_SIGNATURE):
        format = ole_format(file)
        if format == ENCRYPTED_OOXML:
            return Identity(_promised_format(ending) or format, obstacle=_ENCRYPTED)
        return Identity(format)
    if ending == "pdf" and b"%PDF-" in head[:_PDF_MAX_PREAMBLE]:
        return Identity("pdf")
    for pattern, format in _PATTERNS.items():
        if pattern.match(head):
            return Identity(format, is_picture=format in _DRAWINGS)
    for signature, format in _SIGNATURES.items():
        if head.startswith(signature):
            return Identity(format, is_picture=format in _DRAWINGS)
    return _by_chardet(file, head, ending)


def _by_chardet(file: IO[bytes], head: bytes, ending: str) -> Identity:
    file.seek(0)
    encoding, media_type = detect(file)
    if encoding is None:
        subtype = _MEDIA_TYPE_PREFIX.sub("", media_type) or "unknown"
        is_picture = media_type.startswith("image/")
        return Identity(_MEDIA_TYPE_NAMES.get(subtype, subtype), is_picture=is_picture)
    encoding = "utf-8" if encoding == "ascii" else encoding  # of a stream, only the head was seen
    format = textual_format(head.decode(encoding, errors="replace"), ending)
    return Identity(format, encoding, obstacle=_ENCRYPTED if format == "pgp" else None)
