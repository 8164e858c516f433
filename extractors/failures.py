"""Bad content becomes a gap; a failing disk or network stays an error."""

import errno
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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
        yield Gap(Status.UNSUPPORTED, f"an extra is needed: install drivesift[{extra}]", place)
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


def shielded(file: BinaryIO) -> BinaryIO:
    """Wrap a file so that its own errors pass every parser, up to `reraising_file_errors`.

    Parsers both raise OSError for bad content and swallow real ones, so the type alone
    cannot tell the two apart.
    """
    return io.BufferedReader(_ShieldedFile(file))


@contextmanager
def reraising_file_errors() -> Iterator[None]:
    try:
        yield
    except _FileFailure as failure:
        raise failure.error from None


class _FileFailure(BaseException):
    def __init__(self, error: OSError) -> None:
        self.error = error


class _ShieldedFile(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            data = self._file.read(len(view))
        except OSError as error:
            raise _FileFailure(error) from error
        view[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError as error:
            if error.errno == errno.EINVAL:  # the content gave an impossible offset
                raise
            raise _FileFailure(error) from error
