"""Mail, and web pages saved as MHTML, which have the same structure."""

import re
from base64 import b64decode
from collections.abc import Iterator
from email import errors, message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.policy import EmailPolicy
from itertools import count

from extractors.blocks import WHOLE_FILE, Block, Gap, Place, Status
from extractors.decoding import decode, without_surrogates
from extractors.failures import DAMAGED, NEEDS_PASSWORD, guarded
from extractors.limits import MAX_MARKUP_BYTES
from extractors.lines import prose_blocks
from extractors.source import Member, Piece, Source
from extractors.textual import PGP_MESSAGE

HEADERS = Place(part="headers")
BODY = Place(part="body")

# Every header is read as free text: the strict address parser drops what it cannot make out.
_POLICY = EmailPolicy(header_factory=HeaderRegistry(use_default_map=False), refold_source="none")
_WRITTEN_HEADER = re.compile(
    r"(resent-|x-original-|x-)?(from|sender|to|cc|bcc)|reply-to|delivered-to|return-path"
    r"|disposition-notification-to|subject|date|comments|keywords|organization",
    re.IGNORECASE,
)
_SIGNATURE_TYPE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_SMIME_TYPE = re.compile(r"application/(x-)?pkcs7-mime")
_LOST_CONTENT = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)
_ENDINGS = {"message/rfc822": ".eml", "text/csv": ".csv", "text/html": ".html"}
_WORD = re.compile(r"\w+")
_PGP_ARMOUR = re.compile(PGP_MESSAGE + r".*?(?:-----END PGP MESSAGE-----|\Z)", re.DOTALL)


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_MARKUP_BYTES)
    if source.encoding.startswith(("utf-16", "utf-32", "utf-8-sig")):  # saved by a text editor
        data = data.decode(source.encoding, errors="replace").encode()
    message = message_from_bytes(data.lstrip(), policy=_POLICY)
    yield from guarded(prose_blocks(_header_lines(message), HEADERS), HEADERS)
    yield from _read_part(message, count(1))


def _header_lines(message: Message) -> Iterator[str]:
    for name, raw in message.raw_items():
        if _WRITTEN_HEADER.fullmatch(name):
            value = _POLICY.header_fetch_parse(name, decode(_raw_bytes(raw)))
            yield f"{name}: {' '.join(without_surrogates(value).split())}"


def _read_part(part: Message, numbers: Iterator[int]) -> Iterator[Piece]:
    media_type = part.get_content_type()
    if media_type == "multipart/encrypted" or _is_smime_envelope(part):
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD, BODY)
    elif media_type == "multipart/alternative" and part.is_multipart():
        yield from _read_alternatives(part, numbers)
    elif media_type.startswith("multipart/") and part.is_multipart():
        for child in _children(part):
            yield from guarded(_read_part(child, numbers), WHOLE_FILE)
    elif _is_body(part):
        yield from _read_body(part)
    elif not _SIGNATURE_TYPE.fullmatch(media_type):
        yield _attachment(part, next(numbers))
    if epilogue := (part.epilogue or "").strip():  # a list's footer, or even the next mail
        yield Member.of_bytes(f"attachment {next(numbers)}", _raw_bytes(epilogue))
    if any(isinstance(defect, _LOST_CONTENT) for defect in part.defects):
        yield Gap(Status.FAILED, DAMAGED)


def _read_alternatives(part: Message, numbers: Iterator[int]) -> Iterator[Piece]:
    """The richest version, and any other that has words of its own: they need not agree."""
    known_words: set[str] = set()
    for child in reversed(_children(part)):
        pieces = list(guarded(_read_part(child, numbers), BODY))
        text = "".join(piece.text for piece in pieces if isinstance(piece, Block))
        words = set(_WORD.findall(text))
        is_new = not words <= known_words
        known_words |= words
        yield from (piece for piece in pieces if is_new or not isinstance(piece, Block))


def _read_body(part: Message) -> Iterator[Piece]:
    text = decode(_content(part), part.get_content_charset())
    if PGP_MESSAGE in text:
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD, BODY)
        text = _PGP_ARMOUR.sub("", text)
    if part.get_content_type() == "text/html":
        from extractors.formats.html import read_markup

        yield from read_markup(text, BODY)
    else:
        yield from prose_blocks([text], BODY)


def _attachment(part: Message, number: int) -> Member:
    name = part.get_filename() or f"attachment {number}{_ENDINGS.get(part.get_content_type(), '')}"
    disposition = part.get_content_disposition()
    is_referenced = "content-id" in part or "content-location" in part
    inline = disposition == "inline" or (disposition is None and is_referenced)
    return Member.of_bytes(name, _content(part), inline=inline)


def _is_smime_envelope(part: Message) -> bool:
    is_smime = _SMIME_TYPE.fullmatch(part.get_content_type()) is not None
    return is_smime and part.get_param("smime-type") != "signed-data"


def _is_body(part: Message) -> bool:
    media_type = part.get_content_type()
    is_text = media_type in ("text/plain", "text/html") or media_type.startswith("multipart/")
    return is_text and part.get_content_disposition() != "attachment" and not part.get_filename()


def _raw_bytes(parsed: str) -> bytes:
    return parsed.encode("ascii", errors="surrogateescape")


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _content(part: Message) -> bytes:
    if not part.is_multipart():
        content = part.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""
    # An attached message, which the parser has already taken apart without decoding it.
    content = b"".join(child.as_bytes() for child in _children(part))
    is_base64 = part.get("content-transfer-encoding", "").strip().lower() == "base64"
    return b64decode(content + b"==") if is_base64 else content
