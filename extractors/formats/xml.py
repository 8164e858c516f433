"""XML of any vocabulary, well-formed or not. Declared entities are read, but never put in."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from extractors.data.records import record_pieces
from extractors.data.trees import CLOSING, MAX_DEPTH, Event, Opening, value
from extractors.failures import damaged
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor

STREAMS = True

TOKEN = re.compile(
    r"""<(?P<slash>/)?(?:[\w.-]++:)?(?P<name>[^\W\d][\w.:-]{0,200}+)(?=[\s/>]|\Z)
        (?P<tag>(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+)>?
    |<!\[CDATA\[(?P<verbatim>.*?)(?:\]\]>|\Z)
    |<!--(?P<comment>.*?)(?:-->|\Z)
    |<\?xml\s[^<>]*+>?
    |<[?!](?P<declaration>[^<>]*+)>?
    |(?P<text>[^<]++|<)""",
    re.VERBOSE | re.DOTALL,
)
ATTRIBUTE = re.compile(r"""(?:([^\s="']++)\s*+=\s*+)?("[^"]*+"|'[^']*+'|\S++)""")
_BOOKKEEPING = re.compile(r"xmlns\b|xsi:")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]|ID$)")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_STYLING_TAGS = frozenset({"b", "em", "emphasis", "font", "i", "span", "strong", "u"})


def read(source: Source) -> Iterator[Piece]:
    return record_pieces(_events(source))


def _events(source: Source) -> Iterator[Event]:
    """An element's text bears its name."""
    open_names: list[str] = []
    text: list[str] = []
    text_line = 0
    for token, line in Cursor(source, as_written=False).take_all(TOKEN):
        kind = token.lastgroup
        if kind in ("text", "verbatim"):
            if text or not token[kind].isspace():
                text_line = text_line if text else line
                text.append(unescaped(token[kind]) if kind == "text" else token[kind])
            continue
        name = token["name"] and label(token["name"])
        if text and name in _STYLING_TAGS and not token["tag"] and name not in open_names[-1:]:
            continue  # within a sentence
        if text:
            yield value("".join(open_names[-1:]), text_line, "".join(text).strip())
            text.clear()
        if kind in ("comment", "declaration"):
            yield value("", line, token[kind].strip())
        elif token["slash"]:
            yield from _attributes(token["tag"], line)
            yield from _closings(name, open_names)
        elif name:
            open_names.append(name)
            yield Opening(name, line)
            yield from _attributes(token["tag"].removesuffix("/"), line)
            if token["tag"].endswith("/"):
                yield from _closings(name, open_names)
    yield value("".join(open_names[-1:]), text_line, "".join(text).strip())
    if open_names:
        raise damaged()


def _closings(name: str, open_names: list[str]) -> Iterator[Event]:
    """An end tag also closes what was left open inside its element."""
    if name in open_names[-MAX_DEPTH:]:
        while open_names.pop() != name:
            yield CLOSING
        yield CLOSING


def _attributes(tag: str, line: int) -> Iterator[Event]:
    for name, quoted in ATTRIBUTE.findall(tag) if tag else ():
        if not _BOOKKEEPING.match(name):
            yield value(
                label(name.rpartition(":")[2]), line, unescaped(quoted.strip("\"'")).strip()
            )


@lru_cache(maxsize=4096)
def label(name: str) -> str:
    """As words, a tag reads like the label of a form's field, and not like someone's name.

    >>> label("PostalAddress"), label("IBANCode"), label("IBANID"), label("first_name")
    ('postal address', 'iban code', 'iban id', 'first_name')
    """
    return _JOINT.sub(" ", name).lower()


def unescaped(text: str) -> str:
    """
    >>> unescaped("Ji&#345;&iacute; &amp; syn &secret;")
    'Jiří & syn &secret;'
    """
    return _REFERENCE.sub(lambda reference: unescape(reference[0]), text) if "&" in text else text
