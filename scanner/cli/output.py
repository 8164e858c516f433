"""Lets a command finish what it writes, though nobody reads what it prints."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO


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
