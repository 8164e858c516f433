"""A PDF's dictionaries and streams, which PDFium does not give, through qpdf."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Pdf, Stream, String

from extractors.pdf.opening import as_file
from extractors.source import Source
from extractors.text.decoding import decode

Value = Any  # pikepdf's own object, a number, or None for an object that is missing
Number = tuple[int, int]  # of an indirect object, with its generation

# Its messages quote the file.
logging.getLogger("pikepdf").addHandler(logging.NullHandler())


@contextmanager
def opened_objects(source: Source) -> Iterator[Pdf]:
    """A file that qpdf cannot repair gives a document without pages, which counts as damage."""
    with as_file(source) as file:
        try:
            objects = pikepdf.open(file)
        except (pikepdf.PdfError, pikepdf.PasswordError, RuntimeError, ValueError):
            objects = pikepdf.new()
        with objects:
            yield objects


def entry(holder: Value, *keys: str) -> Value:
    """The value at the end of a path of keys, or None.

    >>> entry(Dictionary(A=Dictionary(B=1)), "/A", "/B"), entry(Dictionary(A=1), "/A", "/B")
    (1, None)
    """
    for key in keys:
        holder = holder.get(key) if isinstance(holder, Dictionary | Stream) else None
    return holder


def entries(holder: Value) -> dict[str, Value]:
    """All of a dictionary. A key whose object is missing from the file has the value None."""
    return dict(holder.items()) if isinstance(holder, Dictionary | Stream) else {}


def listed(value: Value) -> list[Value]:
    """PDF allows one value in most places where it allows an array."""
    if isinstance(value, Array):
        return list(value)
    return [] if value is None else [value]


def linked(first: list[Value], *keys: str) -> Iterator[Dictionary]:
    """These dictionaries and all that the keys lead to, in order. A loop is followed once."""
    waiting, visited = first[::-1], set[Number]()
    while waiting:
        node = waiting.pop()
        if isinstance(node, Dictionary) and not (node.is_indirect and node.objgen in visited):
            visited.add(node.objgen)
            yield node
            waiting += reversed([child for key in keys for child in listed(node.get(key))])


def text_of(value: Value) -> str:
    """The text in a string, a stream, or an array of strings."""
    if isinstance(value, Array):
        return ", ".join(dict.fromkeys(str(item) for item in value if isinstance(item, String)))
    if isinstance(value, Stream):
        return decode(value.read_bytes())
    return str(value) if isinstance(value, String) else ""
