"""JSON and JSON Lines. Numbers stay as written, and so does whatever is not JSON."""

import json
import re
from collections.abc import Iterator

from extractors.data.records import record_pieces
from extractors.data.trees import CLOSING, MAX_INHERITED_CHARACTERS, Event, Opening, value
from extractors.failures import damaged
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor
from extractors.text.decoding import without_surrogates

STREAMS = True

TOKEN = re.compile(
    r"""(?:"(?P<string>[^"\\\n]*+(?:\\.?[^"\\\n]*+)*+)"?(?P<colon>\s{0,200}+:)?
    |(?P<opening>[\[{]) | (?P<closing>[\]}]) | (?P<bare>[^\s,"\[\]{}][^,"\[\]{}\n]{0,9999}+)
    |[\s,])[\s,]{0,9999}+""",
    re.VERBOSE,
)
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])++')


def read(source: Source) -> Iterator[Piece]:
    return record_pieces(_events(source))


def _events(source: Source) -> Iterator[Event]:
    """The items of a list bear its name."""
    item_names = [""]
    key: str | None = None
    for token, line in Cursor(source, as_written=False).take_all(TOKEN):
        kind = token.lastgroup
        if kind is None:
            continue
        if key is not None and kind in ("colon", "closing"):  # it has no value, but may be one
            yield value("", line, key)
        name, key = item_names[-1] if key is None else key, None
        match kind:
            case "colon":
                key = unescaped(token["string"])
            case "string":
                yield value(name, line, unescaped(token[kind]).strip())
            case "bare":
                text = token[kind].strip()
                yield value(name, line, "" if text == "null" else text)
            case "opening":
                item_names.append(name[:MAX_INHERITED_CHARACTERS] if token[kind] == "[" else "")
                yield Opening(name, line)
            case "closing" if len(item_names) > 1:
                item_names.pop()
                yield CLOSING
    if key:
        yield value("", line, key)
    if len(item_names) > 1:
        raise damaged()


def unescaped(text: str) -> str:
    r"""
    >>> unescaped(r"Ji\u0159\u00ed, C:\Users")
    'Jiří, C:\\Users'
    """
    if "\\" not in text:
        return text
    return without_surrogates(_ESCAPES.sub(_decoded, text))


def _decoded(escapes: re.Match[str]) -> str:
    r"""Decode a run of escapes. Facebook's exports write each byte of UTF-8 as one.

    >>> unescaped(r"Ren\u00c3\u00a9e, Ren\u00e9e")
    'Renée, Renée'
    """
    text: str = json.loads(f'"{escapes[0]}"')
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text
