"""Tells a format by the bytes that a file opens with."""

import re
from dataclasses import dataclass
from typing import IO

from extractors.blocks import Gap, Status
from extractors.encoded.content import is_text
from extractors.failures import DAMAGED, NEEDS_PASSWORD, is_content_error
from extractors.identity.containers import ole_format, zip_format
from extractors.identity.known import ENCRYPTED_OOXML
from extractors.identity.magic import magic_format
from extractors.identity.textual import textual_format
from extractors.identity.trade import prescribed_encoding, trade_format
from extractors.identity.unread import UNREAD_GAPS
from extractors.text.decoding import OPENING_BYTES, detect
from extractors.text.noise import NOT_LANGUAGE, is_noise

HEAD_BYTES = 64_000
WEIGHED_BYTES = 16_000  # chardet tells code pages apart by no more than these

_PDF_MAX_PREAMBLE = 1024
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_DRAWINGS = frozenset({"emf", "wmf"})

_BINARY_ENDINGS = frozenset(
    {"7z", "docx", "epub", "odp", "ods", "odt", "parquet", "pdf", "pptx", "tar", "xlsx", "zip"}
)
# It declares its encoding, and the raw bytes of its blobs would mislead chardet.
_MYSQL_DUMP = re.compile(
    rb"(?s).{0,99}(?:-- (?:MySQL|MariaDB) dump |/\*M?!\d{5})"
    rb".{0,2000}?SET (?:NAMES|character_set_client =) utf8"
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
    head = file.read(HEAD_BYTES)
    format = magic_format(head)
    if format == "zip":
        return Identity(zip_format(file))
    if format == "ole":
        format, is_encrypted = ole_format(file)
        if format == ENCRYPTED_OOXML:
            format = _promised_format(ending) or format
        return Identity(format, obstacle=_ENCRYPTED if is_encrypted else None)
    if ending == "pdf" and format not in UNREAD_GAPS and b"%PDF-" in head[:_PDF_MAX_PREAMBLE]:
        return Identity("pdf")
    if format:
        return Identity(format, is_picture=format in _DRAWINGS, obstacle=UNREAD_GAPS.get(format))
    return _by_chardet(file, head, ending)


def _by_chardet(file: IO[bytes], head: bytes, ending: str) -> Identity:
    if _MYSQL_DUMP.match(head) and textual_format(head.decode(errors="replace"), ending) == "sql":
        return Identity("sql")
    encoding, media_type = detect(head)
    subtype = _MEDIA_TYPE_PREFIX.sub("", media_type) or "unknown"
    # The delimiters of a message may be control characters.
    is_binary = encoding is None and not trade_format(head.decode("latin-1"))
    if is_binary and (subtype != "octet-stream" or not _is_log(head)):
        is_picture = media_type.startswith("image/")
        return Identity(_MEDIA_TYPE_NAMES.get(subtype, subtype), is_picture=is_picture)
    if encoding is None or (encoding in ("utf-8", "cp1252") and head[:WEIGHED_BYTES].isascii()):
        encoding = _encoding_after_ascii(file)
    text = head.decode(encoding, errors="replace")
    format = textual_format(text, ending)
    if not encoding.startswith("utf"):
        encoding = prescribed_encoding(format, head) or encoding
    is_guessed = format in ("text", "csv") and encoding != "utf-8"
    if is_guessed and is_noise(text[:WEIGHED_BYTES]):
        return Identity("unknown", obstacle=Gap(Status.UNSUPPORTED, NOT_LANGUAGE))
    return Identity(format, encoding, obstacle=_ENCRYPTED if format == "pgp" else None)


def _is_log(head: bytes) -> bool:
    """Tell text with colours, an end-of-file mark or appended UTF-16, which look binary."""
    return b"\0" not in head[:OPENING_BYTES] and is_text(head.translate(None, b"\0\1\x1a\x1b"))


def _encoding_after_ascii(file: IO[bytes]) -> str:
    """ASCII fits every encoding, so only what follows it can tell, however late that comes."""
    file.seek(0)
    while chunk := file.read(HEAD_BYTES):
        if not chunk.isascii() and (accent := _NOT_ASCII.search(chunk)):
            start = max(accent.start() - OPENING_BYTES, 0)
            return detect(chunk[start:] + file.read(HEAD_BYTES)).encoding or "utf-8"
    return "utf-8"
