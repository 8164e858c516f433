"""Cuts a stream of text into tokens, for formats whose damaged files must still be read in full.

A strict parser stops at the first fault, and a recovering one drops text without a word.
"""

import re
from collections.abc import Iterator
from io import TextIOWrapper

from extractors.limits import MAX_VALUE_CHARACTERS, too_large
from extractors.source import Source

CHUNK_CHARACTERS = 1 << 16
LOOKAHEAD_CHARACTERS = 256


def tokens(source: Source, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
    """Each match with the line on which it starts.

    The pattern must match anywhere, and take an unfinished token to the end of the text.
    """
    file = TextIOWrapper(source.file, source.encoding, errors="replace")
    text, line, is_last = "", 1, False
    while not is_last:
        if len(text) > MAX_VALUE_CHARACTERS:
            raise too_large("characters in a value", MAX_VALUE_CHARACTERS)
        chunk = file.read(max(CHUNK_CHARACTERS, len(text)))  # doubling keeps a long token linear
        text, is_last, done = text + chunk, not chunk, 0
        settled = len(text) if is_last else len(text) - LOOKAHEAD_CHARACTERS
        for match in pattern.finditer(text):
            start, end = match.span()
            if end > settled:
                break
            yield match, line
            line += text.count("\n", start, end)
            done = end
        text = text[done:]
