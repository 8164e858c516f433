"""What mail has in every format: headers, versions of its body, and a place in a store."""

import re
from collections.abc import Iterable, Iterator
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import EmailPolicy

from extractors.blocks import WHOLE_FILE, Block, Gap, Place, Status
from extractors.failures import NEEDS_PASSWORD, guarded
from extractors.identity.textual import PGP_MESSAGE
from extractors.source import Piece, moved_inside
from extractors.text.decoding import decode, without_surrogates
from extractors.text.lines import prose_blocks

HEADERS = Place(part="headers")
BODY = Place(part="body")

# Every header is read as free text: the strict address parser drops what it cannot make out.
_FED_BYTES = 1 << 16
_POLICY = EmailPolicy(header_factory=HeaderRegistry(use_default_map=False), refold_source="none")
_WRITTEN_HEADER = re.compile(
    r"(resent-|x-original-|x-)?(from|sender|to|cc|bcc)|reply-to|delivered-to|return-path"
    r"|disposition-notification-to|subject|date|comments|keywords|organization",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_PGP_ARMOUR = re.compile(PGP_MESSAGE + r".*?(?:-----END PGP MESSAGE-----|\Z)", re.DOTALL)


def parse_mail(data: bytes) -> Message:
    """Fed in pieces: whole, the parser would copy it at four bytes a character."""
    parser, data = BytesFeedParser(policy=_POLICY), data.lstrip()
    for start in range(0, len(data), _FED_BYTES):
        parser.feed(data[start : start + _FED_BYTES])
    return parser.close()


def raw_bytes(parsed: str) -> bytes:
    return parsed.encode("ascii", errors="surrogateescape")


def header_lines(message: Message) -> Iterator[str]:
    for name, raw in message.raw_items():
        if _WRITTEN_HEADER.fullmatch(name):
            value = _POLICY.header_fetch_parse(name, decode(raw_bytes(raw)))
            yield f"{name}: {' '.join(without_surrogates(value).split())}"


def read_versions(versions: Iterable[Iterable[Piece]]) -> Iterator[Piece]:
    """The first version of a body, and any other that has words of its own: they need not agree."""
    known_words: set[str] = set()
    for version in versions:
        pieces = list(version)
        text = "".join(piece.text for piece in pieces if isinstance(piece, Block))
        words = set(_WORD.findall(text))
        is_new = not words <= known_words
        known_words |= words
        yield from (piece for piece in pieces if is_new or not isinstance(piece, Block))


def read_written_body(text: str, *, is_html: bool) -> Iterator[Piece]:
    if PGP_MESSAGE in text:
        yield Gap(Status.ENCRYPTED, NEEDS_PASSWORD, BODY)
        text = _PGP_ARMOUR.sub("", text)
    if is_html:
        from extractors.formats.html import read_markup

        yield from read_markup(text, BODY)
    else:
        yield from prose_blocks([text], BODY)


def stored_as(name: str, pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Place one message in its store. It is no member, since a store may hold any number."""
    return (moved_inside(name, piece) for piece in guarded(pieces, WHOLE_FILE))
