"""Writes the commands that a report offers, so that each runs as it is printed."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from scanner.selection import Selection
from scanner.settings import Option
from scanner.sources.paths import real_path

OF_AN_INDEX = ("--settings", "--db")


@dataclass(frozen=True)
class Commands:
    """Completes commands with the options that lead to the report's index."""

    options: Sequence[Option]  # with which the report was made
    key_options: Sequence[Option]  # those that lead to the index's key

    def dismiss(self, *words: str) -> str:
        return self._line(["dismiss", *words], self.key_options, (*OF_AN_INDEX, "--key-file"))

    def report(self, out: str, selection: Selection) -> str:
        filters = {"folder": [os.fspath(each) for each in selection.folders]} | selection.filters
        words = ["report", "--out", out]
        for name, values in filters.items():
            words += [word for each in values for word in (f"--{name.replace('_', '-')}", each)]
        return self._line(words, self.options, OF_AN_INDEX)

    def scan(self, root: str, options: Sequence[Option], *, with_ocr: bool) -> str:
        """Repeat a scan that was made with these options."""
        kept = [name for name, *_ in options if not (with_ocr and name.endswith("-ocr"))]
        return self._line(["scan", real_path(root), *["--ocr"] * with_ocr], options, kept)

    def _line(self, words: list[str], options: Sequence[Option], kept: Sequence[str]) -> str:
        # The index may have been moved since a scan.
        db = [each for each in self.options if each[0] == "--db"]
        others = [each for each in options if each[0] in kept and not (db and each[0] == "--db")]
        words = ["drivesift", *words, *(word for each in others + db for word in each)]
        return " ".join(map(for_windows if os.name == "nt" else for_posix, words))


def for_posix(word: str) -> str:
    """Quote a word for a shell, with escapes for what a page or a sheet cannot hold.

    >>> print(for_posix("it's $5"), for_posix("a\\nb's"))
    'it'"'"'s $5' $'a\\012b\\047s'
    """
    if word.isprintable():
        return shlex.quote(word)
    is_plain = re.compile(r"[\w ./-]").match
    escaped = (
        sign if is_plain(sign) else "".join(f"\\{byte:03o}" for byte in os.fsencode(sign))
        for sign in word
    )
    return f"$'{''.join(escaped)}'"


def for_windows(word: str) -> str:
    """Quote a word for PowerShell, and so that `cmd` takes it too wherever that can be done.

    >>> print(for_windows(r"C:\\HR & pay"), for_windows(r"\\\\files\\$Recycle's"))
    "C:\\HR & pay" '\\\\files\\$Recycle''s'
    """
    if re.fullmatch(r"[\w:\\./-]+", word):
        return word
    if re.search(r'[`"“”„]|\$(?!\\|$)', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
