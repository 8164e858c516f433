"""What mail has in every format: headers, versions of its body, and a place in a store."""

import re
from collections.abc import Iterable, Iterator
from email.message import Message

from extractors.blocks import WHOLE_FILE, Block, Gap, PartKind, Place, Status
from extractors.failures import NEEDS_PASSWORD, guarded
from extractors.identity.textual import PGP_MESSAGE
from extractors.mime import POLICY, raw_bytes
from extractors.source import Piece, moved_inside
from extractors.text.decoding import decode, without_surrogates
from extractors.text.lines import prose_blocks

HEADERS = Place(part=PartKind.MAIL_HEADERS)
HIDDEN_HEADERS = Place(part=PartKind.MAIL_HEADERS, hidden=True)
BODY = Place(part="body")

_WRITTEN_HEADER = re.compile(
    r"(resent-|x-original-|x-)?(from|sender|to|cc|bcc)|reply-to|delivered-to|return-path"
    r"|disposition-notification-to|subject|date|comments|keywords|organization",
    re.IGNORECASE,
)
# These hold the mail's structure, signatures and random identifiers, and nothing about a person.
_OPAQUE_HEADER = re.compile(
    r"mime-version|content-(type|transfer-encoding|length|id)|(resent-)?message-id|in-reply-to"
    r"|references|thread-index|.*-signature|arc-seal|x-gm-message-state|x-microsoft-antispam.*",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_PGP_ARMOUR = re.compile(PGP_MESSAGE + r".*?(?:-----END PGP MESSAGE-----|\Z)", re.DOTALL)


def header_lines(message: Message) -> Iterator[str]:
    """Yield the headers that people write and see."""
    return (
        _line(name, raw) for name, raw in message.raw_items() if _WRITTEN_HEADER.fullmatch(name)
    )


def hidden_header_lines(message: Message) -> Iterator[str]:
    """Yield the headers that programs and servers add, such as `Received`."""
    for name, raw in message.raw_items():
        if not (_WRITTEN_HEADER.fullmatch(name) or _OPAQUE_HEADER.fullmatch(name)):
            yield _line(name, raw)


def _line(name: str, raw: str) -> str:
    value = POLICY.header_fetch_parse(name, decode(raw_bytes(raw)))
    return f"{name}: {' '.join(without_surrogates(value).split())}"


def read_versions(versions: Iterable[Iterable[Piece]]) -> Iterator[Piece]:
    """The first version of a body, and any other that has words of its own: they need not agree."""
    known_words: set[str] = set()
    for version in versions:
        pieces = list(version)
        # Apart, or the link targets of an HTML version would have its whole text read twice.
        words = {is_hidden: _words(pieces, is_hidden) for is_hidden in (False, True)}
        is_new = {is_hidden: not own <= known_words for is_hidden, own in words.items()}
        known_words = known_words.union(*words.values())
        yield from (
            each for each in pieces if not isinstance(each, Block) or is_new[each.place.hidden]
        )


def _words(pieces: list[Piece], is_hidden: bool) -> set[str]:
    blocks = (each for each in pieces if isinstance(each, Block) and each.place.hidden == is_hidden)
    return set(_WORD.findall("".join(block.text for block in blocks)))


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
