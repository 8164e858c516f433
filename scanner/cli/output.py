"""What commands share to print results and to end: tables, exit statuses and closed pipes."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from enum import IntEnum
from typing import Any, TextIO

from scanner.display import printable

WIDEST_COLUMN = 120  # one longer cell does not pad every row


class Exit(IntEnum):
    """The exit statuses other than 0."""

    FAIL_ON_MET = IN_TROUBLE = 1
    WRONG_CALL = 2
    UNFINISHED = NOT_RUNNING = 3


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns that are never cut short, so that a path can be copied."""
    lines = [[_cell(value) for value in row] for row in [headers, *rows]]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * min(width, 40) for width in widths])
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _cell(value: object) -> str:
    return "" if value is None else printable(str(value).replace("\n", "; "))


class _Deferring:
    """A stream that keeps its first error for later, and throws away what follows it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._deferring():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._deferring():
            self._stream.flush()

    @contextmanager
    def _deferring(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = error
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def despite_closed_output() -> Iterator[None]:
    """Run to the end, as under `| head`. The lost output is an error only if there is no other."""
    output, errors = _Deferring(sys.stdout), _Deferring(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            yield
        finally:
            output.flush()
    if output.error:
        raise output.error
