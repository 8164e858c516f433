"""A file for pypff, which would pass off a failing disk or an interrupt as damaged content."""

from collections.abc import Callable, Iterator
from typing import IO, TypeVar

from extractors.failures import is_content_error

T = TypeVar("T")


class WatchedFile:
    def __init__(self, file: IO[bytes]) -> None:
        self.read = self._watched(file.read)
        self.seek = self._watched(file.seek)
        self.tell = self._watched(file.tell)
        self._failure: BaseException | None = None

    def watching(self, items: Iterator[T]) -> Iterator[T]:
        """The items, until the file fails; then its own error, whatever was made of it."""
        try:
            for item in items:
                if self._failure:
                    break
                yield item
        finally:
            if self._failure:
                raise self._failure

    def _watched(self, method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: int) -> object:
            try:
                return method(*arguments)
            except BaseException as error:
                if not is_content_error(error):
                    self._failure = error
                raise

        return call
