"""The magic numbers of formats, for whole files and for bytes that are encoded within a text."""

import re
import zlib

from extractors.data.dbf_header import dbf_header
from extractors.identity.unread import unread_format

MAGIC_BYTES = 600  # enough to tell every format but a disc image
MIN_ZLIB_BYTES = 128  # fewer random bytes may inflate without an error

_MAGIC_NUMBERS = (
    ("zip", rb"PK(?:\x03\x04|\x05\x06|\x07\x08)"),
    ("ole", rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    ("tar", rb".{257}ustar(?:\0| {2}\0)"),
    ("dicom", rb".{128}DICM\x02\0"),
    ("dicom", rb"\x08\0[\0\x05\x08\x16]\0(?:UL|CS|UI|[\x02-\x40]\0\0\0)"),  # no preamble
    ("dicom", rb"\0\x08\0[\0\x05\x08\x16](?:UL|CS|UI)\0"),  # and big-endian
    ("pdf", rb"%PDF-"),
    ("postscript", rb"%!PS"),
    ("rtf", rb"\{\\rtf"),
    ("iwork_xml", rb"<\?xml[^>]*>\s*<(?:sl:document|ls:document|key:presentation) xmlns"),
    ("onenote", rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d"),
    ("gzip", rb"\x1f\x8b\x08[\0-\x1f].{4}[\0\2\4]"),
    ("bz2", rb"BZh[1-9](?:1AY&SY|\x17rE8P)"),
    ("xz", rb"\xfd7zXZ\0"),
    ("7z", rb"7z\xbc\xaf\x27\x1c"),
    ("rar", rb"Rar!\x1a\x07"),
    ("sqlite", rb"SQLite format 3\0"),
    ("sqlite log", rb"\x37\x7f\x06[\x82\x83]"),
    ("parquet", rb"PAR1\x15|PARE[^\0]{0,3}\0"),  # the second is encrypted
    ("pst", rb"!BDN"),
    ("tnef", rb"\x78\x9f\x3e\x22"),
    ("access", rb"\0\x01\0\0Standard (?:Jet|ACE) DB\0"),
    ("spss", rb"\$FL[23].{60}\0{0,3}[\x02\x03]|.{40}ASCII SPSS PORT FILE"),
    ("stata", rb"<stata_dta><header>"),
    # Before Stata 13: the release, the byte order, the kind of file, and at last the time.
    ("stata", rb"[i-s][\x01\x02]\x01.{88}(?:[ \d]\d \w{3} \d{4} |\0{4})"),
    ("sas", rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf\xbd\x92\x08\0"),
    ("sas", rb"HEADER RECORD\*{7}LIB(?:RARY|V8  ) HEADER RECORD!"),  # a transport file
    ("appledouble", rb"\0\x05\x16[\0\x07]"),  # or AppleSingle, which holds the data too
    ("emf", rb".{40} EMF\0\0\x01\0"),
    ("wmf", rb"\xd7\xcd\xc6\x9a|\x01\0\x09\0\0\x03"),
    # A private key: a sequence, a version, and then PKCS #8's algorithm, RSA's modulus or EC's key.
    (
        "der",
        rb"\x30(?:\x82..|\x81.|[\x2e-\x7f])\x02\x01[\0\x01]"
        rb"(?:\x30.\x06|\x02[\x41\x81\x82]|\x04[\x20\x30\x42])",
    ),
)
# One pattern is several times faster than a loop, and every long token of a text is tried.
_MAGIC = re.compile(b"|".join(b"(%s)" % pattern for _, pattern in _MAGIC_NUMBERS), re.DOTALL)
# Pictures, Zstandard and marked texts. chardet tells them apart, but it is slow, and some of its
# magic numbers are so short that hashes have them.
_NAMED_BY_CHARDET = re.compile(
    rb"\x89PNG|\xff\xd8\xff[\xdb\xe0-\xef\xfe]|GIF8|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP|8BPS\0"
    rb"|.{4}(?:ftyp|jP  )|\x28\xb5\x2f\xfd|<\?xml|\xff\xfe.\0.\0|\xef\xbb\xbf[\t-\r -~]{4}",
    re.DOTALL,
)
_ZLIB_HEADERS = (b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda")


def magic_format(head: bytes) -> str | None:
    """
    >>> magic_format(b"%PDF-1.7"), magic_format(zlib.compress(b"Jana")), magic_format(b"x^2 + 1")
    ('pdf', 'zlib', None)
    """
    if found := _MAGIC.match(head):
        return _MAGIC_NUMBERS[(found.lastindex or 0) - 1][0]
    if unread := unread_format(head):
        return unread.name
    if dbf_header(head):
        return "dbf"
    return "zlib" if head.startswith(_ZLIB_HEADERS) and _inflates(head[:MAGIC_BYTES]) else None


def starts_document(head: bytes) -> bool:
    """Tell whether bytes open as a file does. A key is a value, which is found as it is written."""
    return magic_format(head) not in (None, "der") or _NAMED_BY_CHARDET.match(head) is not None


def may_start_document(first_bytes: bytes) -> bool:
    """Tell whether it is worth decoding `MAGIC_BYTES`, which it is for one hash in a thousand.

    A header whose magic number comes late is padded with zeros.
    """
    return b"\0\0" in first_bytes or first_bytes.startswith(_ZLIB_HEADERS)


def _inflates(head: bytes) -> bool:
    inflater = zlib.decompressobj()
    try:
        inflater.decompress(head)
    except zlib.error:
        return False
    return inflater.eof or (len(head) >= MIN_ZLIB_BYTES and not head.isascii())
