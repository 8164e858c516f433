"""Which format a file has. Its content decides; its ending settles only what is left open."""

import re
from dataclasses import dataclass
from typing import IO

from extractors.blocks import Gap, Status
from extractors.containers import ENCRYPTED_OOXML, ole_format, zip_format
from extractors.decoding import SAMPLE_BYTES, detect
from extractors.failures import DAMAGED, NEEDS_PASSWORD, is_content_error
from extractors.textual import textual_format

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_EMF_SIGNATURE = b" EMF\0\0\x01\0"
_EMF_SIGNATURE_OFFSET = 40
_PDF_MAX_PREAMBLE = 1024
# Formats that chardet does not name, or may take for text.
_SIGNATURES = {
    b"%PDF-": "pdf",
    b"%!PS": "postscript",
    b"{\\rtf": "rtf",
    b"!BDN": "pst",
    b"\x78\x9f\x3e\x22": "tnef",
    b"\xd7\xcd\xc6\x9a": "wmf",
    b"\x01\x00\x09\x00\x00\x03": "wmf",
}

_BINARY_ENDINGS = frozenset({"docx", "pdf", "pptx", "xlsx", "zip"})
_MEDIA_TYPE_NAMES = {"octet-stream": "unknown", "7z-compressed": "7z", "sqlite3": "sqlite"}
_MEDIA_TYPE_PREFIX = re.compile(r".*(/x-|/|\.)")

_DAMAGED = Gap(Status.FAILED, DAMAGED)
_ENCRYPTED = Gap(Status.ENCRYPTED, NEEDS_PASSWORD)


@dataclass(frozen=True, slots=True)
class Identity:
    format: str
    encoding: str = "utf-8"
    is_picture: bool = False
    obstacle: Gap | None = None  # why no reader need try


def identify(file: IO[bytes], name: str) -> Identity:
    _, dot, ending = name.lower().rpartition(".")
    ending = ending if dot else ""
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
    for signature, format in _SIGNATURES.items():
        if head.startswith(signature):
            return Identity(format, is_picture=format == "wmf")
    if head.startswith(_EMF_SIGNATURE, _EMF_SIGNATURE_OFFSET):
        return Identity("emf", is_picture=True)
    return _by_chardet(file, head, ending)


def _by_chardet(file: IO[bytes], head: bytes, ending: str) -> Identity:
    file.seek(0)
    encoding, media_type = detect(file)
    if encoding is None:
        subtype = _MEDIA_TYPE_PREFIX.sub("", media_type) or "unknown"
        is_picture = media_type.startswith("image/")
        return Identity(_MEDIA_TYPE_NAMES.get(subtype, subtype), is_picture=is_picture)
    format = textual_format(head.decode(encoding, errors="replace"), ending)
    return Identity(format, encoding, obstacle=_ENCRYPTED if format == "pgp" else None)
