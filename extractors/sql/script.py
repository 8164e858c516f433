"""A window on a long script, which moves on as its text is taken."""

import re
from io import TextIOWrapper

from extractors.limits import MAX_VALUE_CHARACTERS
from extractors.source import Source

LOOKAHEAD_CHARACTERS = 1 << 18  # enough for any list of columns


class Script:
    """Offsets into `text` hold until the next `take`. All before `position` has been taken."""

    def __init__(self, source: Source) -> None:
        self.encoding = source.encoding.removesuffix("-sig")
        # MySQL writes a blob's bytes into a string as they are, so they must survive decoding.
        is_wide = self.encoding.startswith(("utf-16", "utf-32"))
        self.errors = "replace" if is_wide else "surrogateescape"
        self._file = TextIOWrapper(source.file, source.encoding, self.errors, newline="")
        self.text, self.position, self.line = "", 0, 1
        self.is_all_read = False
        self._look_ahead()

    def close(self) -> None:
        """Leave the source's file open."""
        self._file.detach()

    def match(self, pattern: re.Pattern[str], start: int) -> re.Match[str] | None:
        """Match a token of any length. The pattern must take an unfinished one to the end."""
        while True:
            found = pattern.match(self.text, start)
            reached = found.end() if found else start
            if len(self.text) - reached > LOOKAHEAD_CHARACTERS // 2 or not self._read_more():
                return found

    def take(self, end: int) -> str:
        taken, self.position = self.text[self.position : end], end
        self.line += taken.count("\n")
        self._look_ahead()
        return taken

    def _look_ahead(self) -> None:
        if len(self.text) - self.position < LOOKAHEAD_CHARACTERS and not self.is_all_read:
            self.text, self.position = self.text[self.position :], 0
            self._read_more()

    def _read_more(self) -> bool:
        held = len(self.text) - self.position
        if self.is_all_read or held > MAX_VALUE_CHARACTERS:
            return False
        size = max(2 * LOOKAHEAD_CHARACTERS, held)  # doubling keeps a long token linear
        more = self._file.read(size)
        self.text += more
        self.is_all_read = len(more) < size
        return bool(more)
