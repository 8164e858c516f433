"""Apple Mail's messages: a line with the mail's length, the mail, and a list of its properties."""

import re
from collections.abc import Iterator
from html import unescape
from io import BytesIO

from extractors.blocks import PROPERTIES
from extractors.failures import damaged
from extractors.formats.eml import file_of, read_mail
from extractors.source import Piece, Source
from extractors.text.decoding import decode
from extractors.text.lines import prose_blocks

_PROPERTY_LIST = re.compile(rb"<\?xml[^>]*>\s*(?:<!DOCTYPE plist[^>]*>\s*)?<plist")
_STRING = re.compile(r"<string>([^<]*)")


def read(source: Source) -> Iterator[Piece]:
    data = file_of(source).read().lstrip()
    start = data.index(b"\n") + 1
    length = int(data[:start])
    # The length is not trusted to cut anything off: it is wrong once the line ends are changed.
    properties = _PROPERTY_LIST.search(data, start + length)
    end = properties.start() if properties else len(data)
    yield from read_mail(BytesIO(data[start:end]))
    yield from prose_blocks(map(unescape, _STRING.findall(decode(data[end:]))), PROPERTIES)
    if end < start + length or (end < len(data) and b"</plist>" not in data[end:]):
        raise damaged()
