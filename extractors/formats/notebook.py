"""Jupyter notebooks: each cell's source as the text that it is, and its outputs."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from extractors.blocks import Block, Place
from extractors.data.records import record_pieces
from extractors.data.trees import CLOSING, Event, Opening, value
from extractors.encoded import encoded_file
from extractors.formats.html import read_markup
from extractors.formats.json import read as read_json
from extractors.limits import MAX_MARKUP_BYTES
from extractors.source import Member, Piece, Source
from extractors.tables.datasets import dataset_pieces
from extractors.tables.frames import split_frames
from extractors.text.decoding import without_surrogates
from extractors.text.lines import text_blocks

Fields = dict[str, Any]

# Version 3 has shorter names for the types of an output, and keeps them in the output itself.
_OLD_TYPES = {"text": "text/plain", "html": "text/html", "png": "image/png", "jpeg": "image/jpeg"}
_BOOKKEEPING = frozenset({"cell_type", "output_type", "execution_count", "prompt_number"})
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_WORD = re.compile(r"\w+")


def read(source: Source) -> Iterator[Piece]:
    """A notebook that is damaged or too large to hold is still read, as JSON."""
    try:
        is_small = source.size <= MAX_MARKUP_BYTES
        notebook = json.loads(source.file.read().decode(source.encoding)) if is_small else None
    except (ValueError, RecursionError):
        notebook = None
    source.file.seek(0)
    return _notebook(notebook) if isinstance(notebook, dict) else read_json(source)


def _notebook(notebook: Fields) -> Iterator[Piece]:
    sheets = _take_groups(notebook, "worksheets")
    cells = [cell for each in (notebook, *sheets) for cell in _take_groups(each, "cells")]
    for number, cell in enumerate(cells, 1):
        yield from _cell(cell, Place(part=f"cell {number}"))
    for rest in (notebook, *sheets):
        yield from _records(rest, Place(part="metadata", hidden=True))


def _cell(cell: Fields, place: Place) -> Iterator[Piece]:
    yield from _text(_take_text(cell, "source") + _take_text(cell, "input"), place)
    for output in _take_groups(cell, "outputs"):
        yield from _output(output, place.within("output"))
    yield from _records(cell, replace(place.within("metadata"), hidden=True))


def _output(output: Fields, place: Place) -> Iterator[Piece]:
    forms = {form: output.pop(old) for old, form in _OLD_TYPES.items() if old in output}
    if isinstance(output.get("data"), dict):
        forms |= output.pop("data")
    yield from _text(_COLOUR.sub("", _take_text(output, "traceback", "\n")), place)
    yield from _forms(forms, place)
    yield from _records(output, replace(place.within("metadata"), hidden=True))


def _forms(forms: Fields, place: Place) -> Iterator[Piece]:
    """Read the forms of one result, by media type. Plain text that only repeats HTML is skipped."""
    markup, plain = _take_text(forms, "text/html"), _take_text(forms, "text/plain")
    if markup:
        yield from read_markup(markup, place)
    if not set(_WORD.findall(plain)) <= set(_WORD.findall(markup)):
        for part in split_frames(_COLOUR.sub("", plain)):
            yield from _text(part, place) if isinstance(part, str) else dataset_pieces(*part, place)
    for form in [form for form in forms if not form.endswith("json")]:
        text = _take_text(forms, form)
        if data := text.encode() if form == "image/svg+xml" else encoded_file(text):
            yield Member.of_bytes(place.part, data, inline=True)
        else:
            yield from _text(text, place)
    yield from _records(forms, place)


def _take_groups(fields: Fields, name: str) -> list[Fields]:
    """Remove and return a list of objects. Anything else stays, and is read with the metadata."""
    groups = fields.get(name)
    if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
        return []
    del fields[name]
    return groups


def _take_text(fields: Fields, name: str, joint: str = "") -> str:
    """Remove and return a string, or a list of lines. Anything else stays."""
    lines = [text] if isinstance(text := fields.get(name), str) else text
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        return ""
    del fields[name]
    return without_surrogates(joint.join(lines))


def _text(text: str, place: Place) -> Iterator[Piece]:
    if text.strip():
        yield from (replace(block, place=place) for block in text_blocks(text.rstrip() + "\n\n"))


def _records(fields: Fields, place: Place) -> Iterator[Piece]:
    filled = ((name, item) for name, item in fields.items() if item and name not in _BOOKKEEPING)
    for piece in record_pieces(_events(filled)):
        if isinstance(piece, Block):
            first_line = None if piece.headers is None else piece.first_line
            yield replace(piece, place=place, first_line=first_line)
        elif isinstance(piece, Member):
            yield replace(piece, name=f"{place.part} file")
        else:
            yield piece


def _events(fields: Iterable[tuple[str, object]]) -> Iterator[Event]:
    for key, item in fields:
        name = without_surrogates(key)
        if isinstance(item, dict | list):
            yield Opening(name, 1)
            yield from _events(item.items() if isinstance(item, dict) else ((key, x) for x in item))
            yield CLOSING
        else:
            yield value(name, 1, "" if item is None else without_surrogates(str(item)).strip())
