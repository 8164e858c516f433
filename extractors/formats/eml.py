"""Mail, and web pages saved as MHTML, which have the same structure."""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from email import errors
from email.message import Message
from itertools import count

from extractors.blocks import WHOLE_FILE, Gap, Status
from extractors.failures import DAMAGED, NEEDS_PASSWORD, guarded
from extractors.limits import MAX_MAIL_BYTES
from extractors.mail import (
    BODY,
    HEADERS,
    HIDDEN_HEADERS,
    header_lines,
    hidden_header_lines,
    parse_mail,
    raw_bytes,
    read_versions,
    read_written_body,
)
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
    return read_mail(bytes_of(source))


def bytes_of(source: Source) -> bytes:
    data = source.read_whole(MAX_MAIL_BYTES)
    if source.is_from_text_editor:
        data = data.decode(source.encoding, errors="replace").encode()
    return data


def read_mail(data: bytes) -> Iterator[Piece]:
    message = parse_mail(data)
    yield from guarded(prose_blocks(header_lines(message), HEADERS), HEADERS)
    yield from _read_part(message, count(1))
    yield from guarded(prose_blocks(hidden_header_lines(message), HIDDEN_HEADERS), HEADERS)


def _read_part(part: Message, numbers: Iterator[int]) -> Iterator[Piece]:
    media_type = part.get_content_type()
    if media_type == "multipart/encrypted" or _is_smime_envelope(part):
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD, BODY)
    elif media_type == "multipart/alternative" and part.is_multipart():
        richest_first = reversed(children_of(part))
        yield from read_versions(guarded(_read_part(each, numbers), BODY) for each in richest_first)
    elif media_type.startswith("multipart/") and part.is_multipart():
        for child in children_of(part):
            yield from guarded(_read_part(child, numbers), WHOLE_FILE)
    elif is_body(part):
        yield from read_written_body(body_text(part), is_html=media_type == "text/html")
    elif not _SIGNATURE_TYPE.fullmatch(media_type):
        yield _attachment(part, next(numbers))
    if not _STOCK_PREAMBLE.fullmatch(part.preamble or ""):
        yield from prose_blocks(
            [decode(raw_bytes(part.preamble or ""))], replace(BODY, hidden=True)
        )
    if epilogue := (part.epilogue or "").strip():  # a list's footer, or even the next mail
        yield Member.of_bytes(f"attachment {next(numbers)}", raw_bytes(epilogue))
    if any(isinstance(defect, _LOST_CONTENT) for defect in part.defects):
        yield Gap(Status.FAILED, DAMAGED)


def _attachment(part: Message, number: int) -> Member:
    name = part.get_filename() or f"attachment {number}{_ENDINGS.get(part.get_content_type(), '')}"
    disposition = part.get_content_disposition()
    is_referenced = "content-id" in part or "content-location" in part
    inline = disposition == "inline" or (disposition is None and is_referenced)
    return Member.of_bytes(name, content_of(part), inline=inline)


def _is_smime_envelope(part: Message) -> bool:
    is_smime = _SMIME_TYPE.fullmatch(part.get_content_type()) is not None
    return is_smime and part.get_param("smime-type") != "signed-data"


def is_body(part: Message) -> bool:
    media_type = part.get_content_type()
    is_text = media_type in ("text/plain", "text/html") or media_type.startswith("multipart/")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def body_text(part: Message) -> str:
    text = decode(content_of(part), part.get_content_charset())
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


def children_of(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def content_of(part: Message) -> bytes:
    if not part.is_multipart():
        content = part.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""
    # An attached message, which the parser has already taken apart without decoding it.
    content = b"".join(child.as_bytes() for child in children_of(part))
    is_base64 = part.get("content-transfer-encoding", "").strip().lower() == "base64"
    return b64decode(content + b"==") if is_base64 else content
