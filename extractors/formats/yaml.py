"""YAML, with its comments. Aliases are not expanded. A template or a broken file is plain text."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import yaml

from extractors.data.trees import CLOSING, MAX_DEPTH, MAX_INHERITED_CHARACTERS, Opening
from extractors.data.written import Written, WrittenEvent, written_pieces
from extractors.formats.text import read as read_text
from extractors.limits import MAX_MARKUP_BYTES
from extractors.source import Piece, Source
from extractors.text.cursor import text_chunks
from extractors.text.lines import numbered_blocks

_QUOTES = ("'", '"')
_NULLS = ("null", "~")
_OPTION = re.compile(r"--[\w-]+")
# Outside lists, quotes mark a word as meant literally. Names, numbers and phrases lose theirs.
_QUOTED_WORD = re.compile(r"""(["'])(?=.*[a-z])[^\s@\\"']+\1""")
_ASIDE = re.compile(r"#[^\r\n]*+(?:\r?\n[ \t]*+#[^\r\n]*+)*+|&[\w-]++")
_TRAILING_COMMENT = re.compile(r"[ \t,\]}]++#[^\r\n]*+")
# What stands before a scalar's own text: an anchor, a tag, a comment, and the header of a block.
_PREAMBLE = re.compile(r"(?=[&!|>])(?:(?:[&!]\S*+|#[^\r\n]*+)\s*+)*+(?:[|>][^\r\n]*+\s*+)?")
_NEEDS_QUOTES = re.compile(r"""^[-?:&*!|>'"%@`#]|[,\[\]{}]|:\s|\s#|:$""")


def read(source: Source) -> Iterator[Piece]:
    """A literal block may be a script or a whole file, so it is read again as text of its own."""
    if (text := _well_formed_text(source)) is None:
        yield from read_text(source)
        return
    literals: list[Written] = []
    yield from written_pieces(_events(text, literals))
    for literal in literals:
        yield from numbered_blocks([f"\n{literal.text}\n"], literal.line - 1)


def written(source: Source) -> Iterator[WrittenEvent]:
    if (text := _well_formed_text(source)) is not None:
        yield from _events(text, [])
        return
    end = 0
    for block in numbered_blocks(text_chunks(source)):
        yield Written("", block.first_line or 1, block.text, end, end := end + len(block.text), str)


def _parse(text: str) -> Iterator[Any]:
    return iter(yaml.parse(text, yaml.CSafeLoader))


def _well_formed_text(source: Source) -> str | None:
    if source.size > MAX_MARKUP_BYTES:
        return None
    text = "".join(text_chunks(source))
    source.file.seek(0)
    depth = 0
    try:
        for before, event in pairwise(_parse(text)):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
                if depth > MAX_DEPTH or _opens_template(text, before, event):
                    return None
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            elif isinstance(event, yaml.ScalarEvent) and event.value and not depth:
                return None  # almost any text is a document of one value
    except (yaml.YAMLError, UnicodeError):
        return None
    return text


def _opens_template(text: str, *events: Any) -> bool:
    """Tell `{{ name }}`, which to a parser is a mapping whose key is a mapping."""
    return text[events[0].start_mark.index : events[1].end_mark.index] == "{{"


def _events(text: str, literals: list[Written]) -> Iterator[WrittenEvent]:
    """The items of a list bear its name. Literal blocks are noted in `literals`.

    A comment goes with the value on its line, or else with the next, and so stays in a record.
    """
    item_names: list[str | None] = [""]  # by open group; None for a mapping
    are_keys: list[bool] = []  # a list or mapping may itself be a key
    key: str | None = None
    asides: list[Written] = []
    done, line = 0, 1
    for event in _parse(text):
        name = item_names[-1] if key is None else key
        start, end = event.start_mark, event.end_mark
        if isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            item_names.append((name or "")[:MAX_INHERITED_CHARACTERS] if is_list else None)
            are_keys.append(name is None)
            yield Opening(name or "", start.line + 1 if key is None else line)
            key = None
        elif isinstance(event, yaml.CollectionEndEvent):
            item_names.pop()
            key = "" if are_keys.pop() else None
            yield CLOSING
        elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            value = _value(name, text, event, is_setting=set(item_names[1:]) == {None})
            asides += _asides(text, done, value.start, line)
            done, line = end.index, end.line + 1
            key = value.text if name is None or _is_option(value, item_names[-1]) else None
            if name is None:
                yield value
                continue
            yield from asides
            asides.clear()
            yield value
            if event.anchor and isinstance(event, yaml.ScalarEvent):
                yield value._replace(name=event.anchor)  # which may say more than its key
            if getattr(event, "style", "") == "|":
                literals.append(value)
            if comment := _TRAILING_COMMENT.match(text, value.end):
                done = max(done, comment.end())
                yield from _asides(text, *comment.span(), line)
    yield from asides
    yield from _asides(text, done, len(text), line)


def _is_option(value: Written, list_name: str | None) -> bool:
    """In a list of a program's arguments, an option such as `--user` names the item after it."""
    return list_name is not None and _OPTION.fullmatch(value.text) is not None


def _asides(text: str, start: int, end: int, line: int) -> Iterator[Written]:
    """Give the comments and anchors that stand between two values."""
    for aside in _ASIDE.finditer(text, start, end):
        line += text.count("\n", start, start := aside.start())
        if aside[0].startswith("#"):
            yield Written("comment", line, aside[0], *aside.span(), str)
        else:
            yield Written(None, line, aside[0], *aside.span(), _as_anchor)


def _value(name: str | None, text: str, event: Any, is_setting: bool) -> Written:
    """Only quoted text is decoded, so any other keeps its lines."""
    line, start, end = event.start_mark.line + 1, event.start_mark.index, event.end_mark.index
    if isinstance(event, yaml.AliasEvent):
        return Written(name, line, text[start:end], start, end, _as_anchor)
    if preamble := _PREAMBLE.match(text, start, end):
        line, start = line + preamble[0].count("\n"), preamble.end()
    own = text[start:end].rstrip()
    # An application's own tag, as in `password: !secret mail`, changes what the value means.
    tag = f"{event.tag} " if event.tag and event.tag.startswith("!") else ""
    if is_setting and name and _QUOTED_WORD.fullmatch(own) and not _is_name(own[1:-1]):
        shown, write = own, partial(_as_quoted_word, tag)
    else:
        shown = event.value.strip() if event.style in _QUOTES else "" if own in _NULLS else own
        write = partial(_as_scalar, event.style, tag)
    return Written(name, line, tag + shown, start, start + len(own), write)


def _is_name(word: str) -> bool:
    return word[0].isupper() and word.replace("-", "").isalpha()


def _as_quoted_word(tag: str, text: str) -> str:
    return json.dumps(text.removeprefix(tag).strip("'\""), ensure_ascii=False)


def _as_scalar(style: str, tag: str, text: str) -> str:
    text = text.removeprefix(tag)
    is_quoted = style in _QUOTES or (not style and _NEEDS_QUOTES.search(text))
    return json.dumps(text, ensure_ascii=False) if is_quoted else text


def _as_anchor(text: str) -> str:
    return text[0] + re.sub(r"[^\w-]", "_", text[1:])
