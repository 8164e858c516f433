"""Labelling functions for `drivesift adapt --functions examples/labelling_functions.py`.

Each takes a document's text and yields (start, end, label). It need not always be right.
"""

import re
from collections.abc import Iterator

Votes = Iterator[tuple[int, int, str]]


def case_handler(text: str) -> Votes:
    """Our case system writes "Handled by: NAME" on a line of its own."""
    return _first_groups(r"(?m)^Handled by: *(\S.*\S)", text, "PERSON")


def depot(text: str) -> Votes:
    """Our depots are named after anything at all."""
    return _first_groups(r"\bat depot (\w+)", text, "LOCATION")


def product(text: str) -> Votes:
    """Our printers are no places, so this votes for no entity."""
    return _first_groups(r"\b(Oslo|Lisbon) \d{3}\b", text, "O")


def _first_groups(expression: str, text: str, label: str) -> Votes:
    for found in re.finditer(expression, text):
        yield found.start(1), found.end(1), label
