"""Mailboxes: one mail after another, each under a line that starts with "From "."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO

from extractors.formats.eml import read_mail
from extractors.limits import MAX_MAIL_BYTES, MIB, too_many_bytes
from extractors.mail import stored_as
from extractors.source import Piece, Source

STREAMS = True

_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?From \S")
_HEADER = re.compile(rb"[!-9;-~]+:")
_ARRIVAL = re.compile(rb"\d:\d\d.{1,16} \d{4}\b")
_USUAL_FIRST_HEADER = re.compile(
    rb"(?i)x-|(return-path|received|delivered-to|message-id|mime-version|from):"
)
_QUOTED_FROM = re.compile(rb">+From ")
_FILLED = re.compile(rb"\S")


def read(source: Source) -> Iterator[Piece]:
    for number, message in enumerate(_messages(source.file), 1):
        yield from stored_as(f"message {number}", _read_message(message))


def _read_message(message: BytesIO) -> Iterator[Piece]:
    with message:
        if message.tell() > MAX_MAIL_BYTES:
            raise too_many_bytes(MAX_MAIL_BYTES)
        yield from read_mail(message)


def _messages(file: IO[bytes]) -> Iterator[BytesIO]:
    message = BytesIO()
    envelope = b""
    for line in iter(partial(file.readline, MIB), b""):
        if envelope and _starts_mail(envelope, line):
            if _FILLED.search(message.getvalue()):
                yield message
            message, envelope = BytesIO(), b""
        is_envelope = _ENVELOPE.match(line) is not None
        line = line[1:] if line[:1] == b">" and _QUOTED_FROM.match(line) else line
        if message.tell() <= MAX_MAIL_BYTES:  # past that it is refused, so the rest is not kept
            message.write(envelope if is_envelope else envelope + line)
        envelope = line if is_envelope else b""
    message.write(envelope)
    yield message


def _starts_mail(envelope: bytes, next_line: bytes) -> bool:
    """Not every program quotes a "From " that opens a line of a body."""
    is_telling = _ARRIVAL.search(envelope) or _USUAL_FIRST_HEADER.match(next_line)
    return bool(is_telling and _HEADER.match(next_line))
