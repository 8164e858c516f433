"""Writes the commands that a report or the review app offers, so that each runs as printed."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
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
        return self._with_key(["dismiss", *words])

    def fix(self, action: str, files: Selection | str) -> str:
        """Fix a selection, or the file that the index has at this path."""
        words = _filters(files) if isinstance(files, Selection) else [real_path(files)]
        return self._with_key(["fix", action, *words])

    def undo_fix(self, number: int) -> str:
        return self._with_key(["fix", "undo", str(number)])

    def quarantine_overdue(self, listed: str) -> tuple[str, str]:
        """List the files that are past their retention, and then quarantine those."""
        listing = self._line(["retention", "--out", listed], self.options, OF_AN_INDEX)
        return listing, self._with_key(["fix", "quarantine", "--files", listed])

    def report(self, out: str, selection: Selection) -> str:
        return self._line(["report", "--out", out, *_filters(selection)], self.options, OF_AN_INDEX)

    def scan(self, root: str, options: Sequence[Option], *, with_ocr: bool) -> str:
        """Repeat a scan that was made with these options."""
        kept = [name for name, *_ in options if not (with_ocr and name.endswith("-ocr"))]
        return self._line(["scan", real_path(root), *["--ocr"] * with_ocr], options, kept)

    def _with_key(self, words: list[str]) -> str:
        return self._line(words, self.key_options, (*OF_AN_INDEX, "--key-file"))

    def _line(self, words: list[str], options: Sequence[Option], kept: Sequence[str]) -> str:
        # The index may have been moved since a scan.
        db = [each for each in self.options if each[0] == "--db"]
        others = [each for each in options if each[0] in kept and not (db and each[0] == "--db")]
        words = ["drivesift", *words, *(word for each in others + db for word in each)]
        return " ".join(map(for_windows if os.name == "nt" else for_posix, words))


def _filters(selection: Selection) -> Iterator[str]:
    folders = {"folder": [os.fspath(each) for each in selection.folders]}
    for name, values in (folders | selection.filters).items():
        for value in values:
            yield from (f"--{name.replace('_', '-')}", value)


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
