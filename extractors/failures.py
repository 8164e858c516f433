"""Bad content becomes a gap; a failing disk or network stays an error."""

import errno
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO, TypeVar

from extractors.blocks import Gap, Place, Status
from extractors.extras import extra_of

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

T = TypeVar("T")

DAMAGED = "the content is damaged"
NEEDS_PASSWORD = "a password or key is needed"


class UnreadableError(Exception):
    """Stops a reader for a known cause. The reason must quote nothing from the file."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason


def damaged() -> UnreadableError:
    return UnreadableError(Status.FAILED, DAMAGED)


def encrypted() -> UnreadableError:
    return UnreadableError(Status.ENCRYPTED, NEEDS_PASSWORD)


def guarded(items: Iterable[T], place: Place) -> Iterator[T | Gap]:
    """Yield the items; if their content makes a parser fail, end with a gap at `place`."""
    try:
        yield from items
    except UnreadableError as error:
        yield Gap(error.status, error.reason, place)
    except ModuleNotFoundError as error:
        if not (extra := extra_of(error.name or "")):
            raise
        reason = f"an extra is needed: install drivesift[{extra}]"
        yield Gap(Status.UNSUPPORTED, reason, place, extra)
    except BaseException as error:
        if not is_content_error(error):
            raise
        yield Gap(Status.FAILED, DAMAGED, place)


@contextmanager
def salvaging(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """End the items quietly at a failure and raise it on exit, so buffered text gets out first."""
    failures: list[Exception] = []

    def until_failure() -> Iterator[T]:
        try:
            yield from items
        except Exception as error:
            failures.append(error)

    yield until_failure()
    if failures:
        raise failures[0]


def is_content_error(error: BaseException) -> bool:
    """Parsers raise anything at all on bad bytes, so this lists what is *not* the file's fault."""
    if type(error).__name__ == "PanicException":  # from Rust; not importable, and no Exception
        return True
    return isinstance(error, Exception) and not isinstance(error, MemoryError | ImportError)


class _FileFailure(BaseException):
    """Passes every parser that catches an Exception."""


class ShieldedFile(io.RawIOBase):
    """Wraps a file so that its own errors pass every parser, up to `reraising_errors`.

    Parsers both raise OSError for bad content and swallow real ones, so the type alone
    cannot tell the two apart.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._error: BaseException | None = None

    @contextmanager
    def reraising_errors(self) -> Iterator[None]:
        with suppress(_FileFailure):
            yield
        if self._error:  # even if a library written in C has swallowed it
            raise self._error

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            data = self._file.read(len(view))
        except BaseException as error:
            self._error = error
            raise _FileFailure from error
        view[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError as error:
            if error.errno == errno.EINVAL:  # the content gave an impossible offset
                raise
            self._error = error
            raise _FileFailure from error
