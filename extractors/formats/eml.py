"""Mail, and web pages saved as MHTML, which have the same structure."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import errors
from io import SEEK_END, BytesIO
from itertools import count
from typing import IO

from extractors.blocks import WHOLE_FILE, Gap, Status
from extractors.failures import DAMAGED, NEEDS_PASSWORD, guarded
from extractors.limits import MAX_MAIL_BYTES
from extractors.mail import (
    BODY,
    HEADERS,
    HIDDEN_HEADERS,
    header_lines,
    hidden_header_lines,
    read_versions,
    read_written_body,
)
from extractors.mime import Part, parse_mail
from extractors.source import Member, Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

_SIGNATURE_TYPE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_SMIME_TYPE = re.compile(r"application/(x-)?pkcs7-mime")
_LOST_CONTENT = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)
_STOCK_PREAMBLE = re.compile(r"\s*|[^\d@]{0,120}\bMIME\b[^\d@]{0,200}", re.IGNORECASE)
_ENDINGS = {"message/rfc822": ".eml", "text/csv": ".csv", "text/html": ".html"}


def read(source: Source) -> Iterator[Piece]:
    return read_mail(file_of(source))


def file_of(source: Source) -> IO[bytes]:
    """Give the file in an encoding that extends ASCII."""
    if not source.is_from_text_editor:
        return source.file
    text = source.read_whole(MAX_MAIL_BYTES).decode(source.encoding, errors="replace")
    return BytesIO(text.encode())


def read_mail(file: IO[bytes]) -> Iterator[Piece]:
    message = parse_mail(file)
    yield from guarded(prose_blocks(header_lines(message), HEADERS), HEADERS)
    yield from _read_part(message, count(1))
    yield from guarded(prose_blocks(hidden_header_lines(message), HIDDEN_HEADERS), HEADERS)


def _read_part(part: Part, numbers: Iterator[int]) -> Iterator[Piece]:
    media_type = part.get_content_type()
    if media_type == "multipart/encrypted" or _is_smime_envelope(part):
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD, BODY)
    elif media_type == "multipart/alternative" and part.is_multipart():
        richest_first = reversed(part.children())
        yield from read_versions(guarded(_read_part(each, numbers), BODY) for each in richest_first)
    elif media_type.startswith("multipart/") and part.is_multipart():
        for child in part.children():
            yield from guarded(_read_part(child, numbers), WHOLE_FILE)
    elif is_body(part):
        yield from read_written_body(body_text(part), is_html=media_type == "text/html")
    elif not _SIGNATURE_TYPE.fullmatch(media_type):
        yield _attachment(part, next(numbers))
    if not _STOCK_PREAMBLE.fullmatch(part.preamble or ""):
        preamble = decode(part.as_written(part.preamble))
        yield from prose_blocks([preamble], replace(BODY, hidden=True))
    if epilogue := part.as_written(part.epilogue).strip():  # a list's footer, or the next mail
        yield Member.of_bytes(f"attachment {next(numbers)}", epilogue)
    if any(isinstance(defect, _LOST_CONTENT) for defect in part.defects):
        yield Gap(Status.FAILED, DAMAGED)


def _attachment(part: Part, number: int) -> Member:
    name = part.get_filename() or f"attachment {number}{_ENDINGS.get(part.get_content_type(), '')}"
    disposition = part.get_content_disposition()
    is_referenced = "content-id" in part or "content-location" in part
    inline = disposition == "inline" or (disposition is None and is_referenced)
    content = part.content()
    size = content.seek(0, SEEK_END)
    content.seek(0)
    return Member(name, size, lambda: content, inline, open_in_place=lambda: content)


def _is_smime_envelope(part: Part) -> bool:
    is_smime = _SMIME_TYPE.fullmatch(part.get_content_type()) is not None
    return is_smime and part.get_param("smime-type") != "signed-data"


def is_body(part: Part) -> bool:
    media_type = part.get_content_type()
    is_text = media_type in ("text/plain", "text/html") or media_type.startswith("multipart/")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def body_text(part: Part) -> str:
    text = decode(part.content().read(), part.get_content_charset())
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return "".join(_unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes"))


def _unflowed(text: str, *, deletes_space: bool) -> Iterator[str]:
    """A line that ends in a space goes on in the next, if that is quoted as deeply (RFC 3676)."""
    open_depth: int | None = None
    for line in text.splitlines():
        unquoted = line.lstrip(">")
        depth, words = len(line) - len(unquoted), unquoted.removeprefix(" ")
        if depth != open_depth:
            yield "\n" * (open_depth is not None) + ">" * depth + " " * bool(depth)
        if words.endswith(" ") and words != "-- ":
            open_depth = depth
            yield words[:-1] if deletes_space else words
        else:
            open_depth = None
            yield words + "\n"
