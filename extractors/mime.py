"""Parses a mail into its parts, and leaves their long contents in the file until they are read.

The standard parser holds a mail several times over, and is slow for each line. So it is given a
short reference in the place of each long run of lines that cannot be headers or boundaries.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from email.errors import MessageDefect
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import EmailPolicy
from functools import lru_cache, partial
from io import BytesIO
from secrets import token_hex
from typing import IO, Any

from extractors.archives.streams import seekable_file_of

# Every header is read as free text: the strict address parser drops what it cannot make out.
POLICY: "EmailPolicy[Any]" = EmailPolicy(
    header_factory=HeaderRegistry(use_default_map=False), refold_source="none"
)

FED_BYTES = 1 << 16
LONG_RUN_BYTES = 4096
CACHED_PIECES = 128

_LINE = rb"[^\r\n]*+\r?\n"
# After a line that is neither a header nor empty, only a boundary can end the content.
_RUN = re.compile(rb"(\n(?!--|From |[!-9;-~]*+:|\s)%b(?!--))((?:%b(?=-?[^-]))*+)" % (_LINE, _LINE))
_MARK = token_hex().encode()  # no mail holds it
_REFERENCE = re.compile(rb"%b(\d+)\+(\d+);" % _MARK)
_ENCODING = "content-transfer-encoding"


def parse_mail(file: IO[bytes]) -> "Part":
    """The file must stay open for as long as the parts are read."""
    parser: BytesFeedParser[Part] = BytesFeedParser(partial(Part, file), policy=POLICY)
    file.seek(0)
    chunk = file.read(FED_BYTES).lstrip()
    while chunk:
        parser.feed(_RUN.sub(partial(_with_reference, file.tell() - len(chunk)), chunk))
        chunk = file.read(FED_BYTES)
    return parser.close()


def _with_reference(offset: int, run: re.Match[bytes]) -> bytes:
    start, end = run.span(2)
    if end - start < LONG_RUN_BYTES:
        return run[0]
    return b"%b%b%d+%d;" % (run[1], _MARK, offset + start, end - start)


def raw_bytes(parsed: str) -> bytes:
    return parsed.encode("ascii", errors="surrogateescape")


class Part(Message):
    """A mail, or one of its parts."""

    _payload: Any

    def __init__(self, file: IO[bytes], policy: "EmailPolicy[Any]" = POLICY) -> None:
        super().__init__(policy)
        self._file = file

    def children(self) -> list["Part"]:
        return list(self._payload) if self.is_multipart() else []

    def as_written(self, parsed: str | None) -> bytes:
        """Give the bytes of its preamble or epilogue."""
        return b"".join(read() for read in self._pieces(raw_bytes(parsed or "")))

    def content(self) -> IO[bytes]:
        """Give its decoded content, which can be read in any order, and note its defects."""
        encoding = str(self.get(_ENCODING, "")).strip().lower()
        if self.is_multipart():  # an attached mail, which the parser has taken apart undecoded
            pieces = self._pieces(b"".join(child.as_bytes() for child in self.children()))
            encoding = encoding if encoding == "base64" else ""
        else:
            pieces = self._pieces(raw_bytes(self._payload or ""))
        if len(pieces) > 1 and "uue" not in encoding:
            with suppress(MessageDefect):  # as when lines of Base64 cannot be decoded apart
                return _decoded_in_pieces(pieces, encoding)
        content, defects = _decoded(b"".join(read() for read in pieces), encoding)
        self.defects += defects
        return BytesIO(content)

    def _pieces(self, fed: bytes) -> list[Callable[[], bytes]]:
        """Split what the parser was given after each reference. Each piece reads whole lines."""
        *referring, rest = _REFERENCE.split(fed)
        triples = zip(referring[::3], referring[1::3], referring[2::3], strict=True)
        return [*(partial(self._piece, *each) for each in triples), lambda: rest]

    def _piece(self, before: bytes, start: bytes, size: bytes) -> bytes:
        self._file.seek(int(start))
        return before + self._file.read(int(size))


def _decoded_in_pieces(pieces: list[Callable[[], bytes]], encoding: str) -> IO[bytes]:
    @lru_cache(CACHED_PIECES)
    def piece(number: int) -> bytes:
        content, defects = _decoded(pieces[number](), encoding)
        if defects:
            raise defects[0]
        return content

    return seekable_file_of(piece, (len(piece(number)) for number in range(len(pieces))))


def _decoded(written: bytes, encoding: str) -> tuple[bytes, list[MessageDefect]]:
    part = Message()
    part[_ENCODING] = encoding
    part.set_payload(written)
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b"", part.defects
