"""The magic numbers of formats, for whole files and for bytes that are encoded within a text."""

import re
import zlib

from extractors.identity.dbf_header import dbf_header
from extractors.identity.known import MAGIC_NUMBERS
from extractors.identity.unread import unread_format

MAGIC_BYTES = 600  # enough to tell every format but a disc image
MIN_ZLIB_BYTES = 128  # fewer random bytes may inflate without an error

# One pattern is several times faster than a loop, and every long token of a text is tried.
_MAGIC = re.compile(b"|".join(b"(%s)" % pattern for _, pattern in MAGIC_NUMBERS), re.DOTALL)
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
        return MAGIC_NUMBERS[(found.lastindex or 0) - 1][0]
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
