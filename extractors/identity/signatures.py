"""Tells a format by the bytes that a file opens with."""

import re
from dataclasses import dataclass
from typing import IO

from extractors.blocks import Gap, Status
from extractors.data.dbf_header import dbf_header
from extractors.encoded.content import is_text
from extractors.failures import DAMAGED, NEEDS_PASSWORD, is_content_error
from extractors.identity.containers import ENCRYPTED_OOXML, ole_format, zip_format
from extractors.identity.textual import textual_format
from extractors.identity.unread import unread_format
from extractors.text.decoding import OPENING_BYTES, detect
from extractors.text.noise import NOT_LANGUAGE, is_noise

HEAD_BYTES = 64_000
WEIGHED_BYTES = 16_000  # chardet tells code pages apart by no more than these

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
    b"Rar!\x1a\x07": "rar",
    b"\0\1\0\0Standard Jet DB\0": "access",
    b"\0\1\0\0Standard ACE DB\0": "access",
    b"<stata_dta><header>": "stata",
    bytes(12) + b"\xc2\xea\x81\x60\xb3\x14\x11\xcf\xbd\x92\x08\0": "sas",
    b"HEADER RECORD*******LIBRARY HEADER RECORD!": "sas",  # a transport file
    b"HEADER RECORD*******LIBV8   HEADER RECORD!": "sas",
    b"\0\5\x16\7": "appledouble",
    b"\0\5\x16\0": "appledouble",  # AppleSingle, which holds the data too
    b"\x78\x9f\x3e\x22": "tnef",
    b"\xd7\xcd\xc6\x9a": "wmf",
    b"\x01\x00\x09\x00\x00\x03": "wmf",
}
_ENCRYPTED_SIGNATURES = {
    b".pfile": "pfile",  # Microsoft's rights protection, which also names them .ptxt and .pjpg
    b"\x76\xe8\x04\x60\xc4\x11\xe3\x86": "rpmsg",
    b"Salted__": "openssl",
    b"age-encryption.org/": "age",
    b"-----BEGIN AGE ENCRYPTED FILE-----": "age",
    b"$ANSIBLE_VAULT;": "ansible vault",
}
_PATTERNS = {
    # A private key: a sequence, a version, and then PKCS #8's algorithm, RSA's modulus or EC's key.
    re.compile(
        rb"\x30(\x82..|\x81.|[\x2e-\x7f])\x02\x01[\0\1](\x30.\x06|\x02[\x41\x81\x82]|\x04[\x20\x30\x42])",
        re.DOTALL,
    ): "der",
    re.compile(rb".{40} EMF\0\0\x01\0", re.DOTALL): "emf",
    re.compile(rb".{257}ustar(\0| {2}\0)", re.DOTALL): "tar",
    re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"): "bz2",
    re.compile(rb"PARE[^\0]{0,3}\0"): "parquet",  # encrypted
    re.compile(rb".{128}DICM\x02\0", re.DOTALL): "dicom",
    re.compile(rb"\x08\0[\0\x05\x08\x16]\0(UL|CS|UI|[\x02-\x40]\0\0\0)"): "dicom",  # no preamble
    re.compile(rb"\0\x08\0[\0\x05\x08\x16](UL|CS|UI)\0"): "dicom",  # and big-endian
    re.compile(rb"\$FL[23].{60}\0{0,3}[\x02\x03]|.{40}ASCII SPSS PORT FILE", re.DOTALL): "spss",
    # Before Stata 13: the release, the byte order, the kind of file, and at last the time.
    re.compile(rb"[i-s][\x01\x02]\x01.{88}([ \d]\d \w{3} \d{4} |\0{4})", re.DOTALL): "stata",
}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_DRAWINGS = frozenset({"emf", "wmf"})

_BINARY_ENDINGS = frozenset(
    {"7z", "docx", "epub", "odp", "ods", "odt", "parquet", "pdf", "pptx", "tar", "xlsx", "zip"}
)
# It declares its encoding, and the raw bytes of its blobs would mislead chardet.
_MYSQL_DUMP = re.compile(rb"(?s).{0,99}-- (?:MySQL|MariaDB) dump .{0,2000}?SET NAMES utf8")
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
    if head.startswith(_ZIP_SIGNATURES):
        return Identity(zip_format(file))
    if head.startswith(_OLE_SIGNATURE):
        format, is_encrypted = ole_format(file)
        if format == ENCRYPTED_OOXML:
            format = _promised_format(ending) or format
        return Identity(format, obstacle=_ENCRYPTED if is_encrypted else None)
    for signature, format in _ENCRYPTED_SIGNATURES.items():
        if head.startswith(signature):
            return Identity(format, obstacle=_ENCRYPTED)
    if ending == "pdf" and b"%PDF-" in head[:_PDF_MAX_PREAMBLE]:
        return Identity("pdf")
    for pattern, format in _PATTERNS.items():
        if pattern.match(head):
            return Identity(format, is_picture=format in _DRAWINGS)
    for signature, format in _SIGNATURES.items():
        if head.startswith(signature):
            return Identity(format, is_picture=format in _DRAWINGS)
    if unread := unread_format(head):
        return Identity(unread.name, obstacle=unread.gap)
    if dbf_header(head):
        return Identity("dbf")
    return _by_chardet(file, head, ending)


def _by_chardet(file: IO[bytes], head: bytes, ending: str) -> Identity:
    if _MYSQL_DUMP.match(head) and textual_format(head.decode(errors="replace"), ending) == "sql":
        return Identity("sql")
    encoding, media_type = detect(head)
    subtype = _MEDIA_TYPE_PREFIX.sub("", media_type) or "unknown"
    if encoding is None and (subtype != "octet-stream" or not _is_log(head)):
        is_picture = media_type.startswith("image/")
        return Identity(_MEDIA_TYPE_NAMES.get(subtype, subtype), is_picture=is_picture)
    if encoding is None or (encoding in ("utf-8", "cp1252") and head[:WEIGHED_BYTES].isascii()):
        encoding = _encoding_after_ascii(file)
    text = head.decode(encoding, errors="replace")
    format = textual_format(text, ending)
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
