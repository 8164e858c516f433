"""Tells whether some bytes are a document, text, or noise such as a key or a hash."""

import re
from typing import NamedTuple

from extractors.identity.magic import starts_document
from extractors.text.decoding import decode

MIN_FILE_BYTES = 40  # anything shorter is only a signature, as programs list them
MIN_TEXT_FILE_BYTES = 200
MIN_CODE_PAGE_BYTES = 20  # fewer random bytes than this may well look like a code page's text
MIN_PLAIN_SHARE = 0.8
SAMPLE_BYTES = 4096

_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_PLAIN_BYTES = bytes([*b"\t\n\r", *range(0x20, 0x7F)])
_WIDE_LATIN = re.compile(rb"(?:[\t-\r -\xff]\0|.\x01)++.?", re.DOTALL)
# A long word or number decodes to printable signs now and then, but not to any of these.
_MEANINGFUL = re.compile(
    r"\d{4}|\d\d[-./ ]\d\d|\w@\w+\.\w|[^\W\d]{3}[,:;]? [^\W\d]{3}|\A.{24}", re.S
)


class Stretch(NamedTuple):
    """An encoded part of a text, and the bytes that it stands for."""

    start: int
    end: int
    encoding: str
    data: bytes
    file_name: str | None = None  # where the text declares it a file; empty if it has no name

    @property
    def is_file(self) -> bool:
        """Tell whether it needs a format's reader, as it is more than a value or a sentence."""
        if self.file_name is not None or is_document(self.data):
            return True
        has_lines = b"\n" in self.data.strip()
        is_long = len(self.data) >= (MIN_TEXT_FILE_BYTES if has_lines else SAMPLE_BYTES)
        return is_long and self.encoding in ("Base64", "hex")

    @property
    def text(self) -> str:
        return decode(self.data, _wide_encoding(self.data) or "utf-8")


def is_document(data: bytes) -> bool:
    return len(data) >= MIN_FILE_BYTES and starts_document(data)


def is_text(data: bytes) -> bool:
    """Tell text from noise, of which one byte in ten is a control character."""
    return _CONTROL.search(data, 0, SAMPLE_BYTES) is None


def is_meaningful_text(data: bytes) -> bool:
    """Tell whether bytes are text so surely that no hash or random token would decode to them.

    >>> is_meaningful_text(b"850101/1234"), is_meaningful_text(b"j'^q(z{b~")
    (True, False)
    """
    sample = data[:SAMPLE_BYTES]
    wide = _wide_encoding(sample)
    if not (wide or is_text(sample)):
        return False
    text = sample.decode(wide or "utf-8", errors="replace")
    if "\ufffd" in text[:-1] or (text.endswith("\ufffd") and len(sample) < MIN_CODE_PAGE_BYTES):
        others = len(sample.translate(None, _PLAIN_BYTES))
        if len(sample) < MIN_CODE_PAGE_BYTES or others > (1 - MIN_PLAIN_SHARE) * len(sample):
            return False
    return _MEANINGFUL.search(text) is not None


def _wide_encoding(data: bytes) -> str | None:
    if _WIDE_LATIN.fullmatch(data, 0, SAMPLE_BYTES):
        return "utf-16-le"
    return (
        "utf-16-be" if data[:1] == b"\0" and _WIDE_LATIN.fullmatch(data, 1, SAMPLE_BYTES) else None
    )
