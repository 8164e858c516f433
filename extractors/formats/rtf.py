"""Rich text, from word processors and as the body of Outlook's mail."""

import re
from collections.abc import Iterator

from extractors.blocks import PROPERTIES, WHOLE_FILE, Block, Gap, Place, Status
from extractors.failures import DAMAGED, guarded
from extractors.formats.html import read_markup
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.source import Piece, Source
from extractors.text.lines import prose_blocks
from extractors.text.stories import MAIN, aside_blocks, story_blocks
from extractors.word.rtf_document import Document
from extractors.word.rtf_extras import object_pieces
from extractors.word.rtf_tokens import tokens

_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def read(source: Source) -> Iterator[Piece]:
    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    if source.is_from_text_editor:
        text = data.decode(source.encoding, errors="replace")
        data = _NOT_ASCII.sub(lambda letter: f"{{\\uc0\\u{ord(letter[0])}}}", text).encode()
    return read_rich_text(data, WHOLE_FILE)


def read_rich_text(data: bytes, place: Place) -> Iterator[Piece]:
    document = Document()
    for token in tokens(data):
        document.take(*token)
    for flow in document.flows.values():
        flow.mark_paragraph(in_table=False)
    document.flows[MAIN].is_body = place is WHOLE_FILE
    yield from story_blocks(document.flows, place)
    yield from guarded(aside_blocks(document.extras.all_asides(), place), place)
    if tags := document.extras.html_tags:  # the text between them has been read
        pieces = read_markup("".join(tags), place)
        yield from (each for each in pieces if not isinstance(each, Block) or each.place.hidden)
    if not document.is_complete:
        yield Gap(Status.FAILED, DAMAGED, place)
    yield from prose_blocks(document.extras.properties, PROPERTIES)
    yield from document.extras.pictures
    for number, gathering in enumerate(document.extras.objects, 1):
        yield from guarded(object_pieces(gathering, f"object {number}", place), place)
