"""Where the keys and values of JSON and XML stand, for a copy that keeps their syntax."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from extractors.data.written import Written
from extractors.formats import json as json_reader
from extractors.formats import xml as xml_reader
from extractors.source import Source
from extractors.text.cursor import Cursor

_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
_JSON_WORDS = ("true", "false", "null")
_NOT_IN_A_NAME = re.compile(r"[^\w.:-]")

Place = Callable[[str | None, tuple[int, int], str, Callable[[str], str]], Written]


def json_values(source: Source) -> Iterator[Written]:
    key = ""
    for token, place in _tokens(source, json_reader.TOKEN):
        if token["string"] is not None:
            text = json_reader.unescaped(token["string"])
            write = partial(_json_string, ensure_ascii=token["string"].isascii())
            yield place(None if token["colon"] else key, token.span("string"), text, write)
            key = text if token["colon"] else key
        elif (text := (token["bare"] or "").rstrip()) and text not in _JSON_WORDS:
            write_bare = _json_number if _NUMBER.fullmatch(text) else str
            yield place(key, (0, len(text)), text, write_bare)


def _json_string(text: str, ensure_ascii: bool) -> str:
    return json.dumps(text, ensure_ascii=ensure_ascii)[1:-1]


def _json_number(text: str) -> str:
    return text if _NUMBER.fullmatch(text) else json.dumps(text)


def xml_values(source: Source) -> Iterator[Written]:
    element = ""
    for token, place in _tokens(source, xml_reader.TOKEN):
        kind = token.lastgroup
        if kind == "tag":
            element = xml_reader.label(token["name"])
            yield place(None, token.span("name"), token["name"], _xml_name)
            for attribute in xml_reader.ATTRIBUTE.finditer(token.string, *token.span("tag")):
                yield from _attribute(attribute, place)
        elif kind == "text" and not token[kind].isspace():
            text = xml_reader.unescaped(token[kind])
            yield place(element, token.span(), text, partial(escape, quote=False))
        elif kind in ("verbatim", "comment"):
            yield place(element if kind == "verbatim" else "", token.span(kind), token[kind], str)
        elif kind == "declaration":
            yield place("", token.span(kind), token[kind], lambda new: re.sub("[<>]", "", new))


def _attribute(attribute: re.Match[str], place: Place) -> Iterator[Written]:
    name, written = attribute.groups("")
    if name:
        yield place(None, attribute.span(1), name, _xml_name)
    quote = int(written[0] in "\"'" and written[0] == written[-1] and len(written) > 1)
    start, end = attribute.start(2) + quote, attribute.end(2) - quote
    text = xml_reader.unescaped(attribute.string[start:end])
    yield place(xml_reader.label(name), (start, end), text, escape)


def _xml_name(text: str) -> str:
    return _NOT_IN_A_NAME.sub("_", text)


def _tokens(source: Source, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Place]]:
    """Yield each token, with a function that places a range of it in the file."""
    cursor = Cursor(source)
    while cursor:
        text, origin, line = cursor.take(pattern)
        if token := pattern.match(text):
            yield token, partial(_placed, origin, line)


def _placed(
    origin: int,
    line: int,
    name: str | None,
    span: tuple[int, int],
    text: str,
    write: Callable[[str], str],
) -> Written:
    return Written(name, line, text, origin + span[0], origin + span[1], write)
