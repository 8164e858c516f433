"""Mail that was purged from a PST, as far as its blocks are left, as hidden content."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from extractors.blocks import WHOLE_FILE, Block
from extractors.encoded.content import is_document
from extractors.failures import guarded
from extractors.mail import read_written_body
from extractors.mapi.free_blocks import freed_values
from extractors.mapi.heap import heap_entries
from extractors.mapi.items import ATTACHED_DATA, attachment_name, read_item, read_rich_body
from extractors.mapi.properties import BINARY, collected
from extractors.source import Member, Piece, moved_inside
from extractors.text.remnants import KnownValues, text_runs

MIN_TEXT_SHARE = 0.8
MIN_RUN_CHARACTERS = 100  # on average; the store's own lists of names have short ones

_HEAP, _PROPERTY_HEAP = b"\xec", b"\xec\xbc"
_CLASS = 0x001A
_SETTINGS = re.compile(r"IPM\.(Configuration|Microsoft|Rule|ExtendedRule)|IPC\.", re.IGNORECASE)
_MARKUP = re.compile(r"<(html|body|div|p|br|td|span)\b", re.IGNORECASE)


def noted(pieces: Iterable[Piece], known: KnownValues) -> Iterator[Piece]:
    """Passes on the pieces of live mail, whose old copies are not to be read again."""
    for piece in pieces:
        if isinstance(piece, Block):
            known.note(piece.text.splitlines())
        yield piece


def read_purged(file: IO[bytes], known: KnownValues) -> Iterator[Piece]:
    """An item's properties, its long bodies and its attachments each lie apart."""
    for number, data in enumerate(freed_values(file), 1):
        for piece in guarded(_read_value(data), WHOLE_FILE):
            if not isinstance(piece, Block) or known.adds_to(piece.text.splitlines()):
                yield moved_inside(f"purged/item {number}", piece, hidden=True)


def _read_value(data: bytes) -> Iterator[Piece]:
    if data.startswith(_PROPERTY_HEAP, 2):
        item = collected(heap_entries(data)[0], {})
        kind, _ = item.values.get(ATTACHED_DATA, (None, []))
        if kind == BINARY and item.raw(ATTACHED_DATA):
            yield Member.of_bytes(attachment_name(item, 1), item.raw(ATTACHED_DATA), inline=True)
        elif item.text(_CLASS) and not _SETTINGS.match(item.text(_CLASS)):
            yield from read_item(item, ())
    elif is_document(data):
        yield Member.of_bytes("attachment", data, inline=True)
    elif data.startswith(b"LZFu", 8):
        yield from read_rich_body(data)
    elif not data.startswith(_HEAP, 2):  # a table, which repeats what its items say
        for encoding in ("utf-8", "utf-16-le"):
            runs = list(text_runs(data, encoding))
            text = "\n".join(runs)
            is_body = (len(runs) - 1) * MIN_RUN_CHARACTERS < len(text)
            if is_body and len(text.encode(encoding)) >= MIN_TEXT_SHARE * len(data):
                yield from read_written_body(text, is_html=_MARKUP.search(text) is not None)
