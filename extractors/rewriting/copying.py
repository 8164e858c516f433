"""From a file to its edited copy, by the module for its format."""

import errno
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from io import SEEK_END, BufferedReader
from pkgutil import iter_modules
from typing import BinaryIO

from extractors.blocks import WHOLE_FILE, Gap
from extractors.disk import FilePath
from extractors.failures import ShieldedFile, UnreadableError, guarded
from extractors.identity.signatures import identify
from extractors.limits import Budget
from extractors.rewriting import formats
from extractors.rewriting.edits import Editor
from extractors.rewriting.records import placing_reader, write_records
from extractors.source import Source

_WRITABLE_FORMATS = frozenset(module.name for module in iter_modules(formats.__path__))


@dataclass(frozen=True, slots=True)
class Rewritten:
    ending: str | None  # for the copy's name, as ".docx"; None if the original's still fits
    left_out: tuple[Gap, ...] = ()


def rewrite(
    file: BinaryIO,
    name: str,
    out: BinaryIO,
    ocr: bool,
    editor: Editor,
    path: FilePath | None = None,
) -> Rewritten:
    """Write an edited copy of a seekable file to `out`. The editor is called once a document.

    Raises `UnreadableError` if the file is damaged, encrypted or too large; `out` then holds
    nothing of use. An OSError of either file is raised as it is. `path` is as for `extract`.
    """
    shielded = ShieldedFile(file)
    failures: list[OSError] = []

    def written() -> Iterator[Rewritten]:
        try:
            yield _write(BufferedReader(shielded), name, out, ocr, editor, path)
        except OSError as error:
            if error.errno not in (None, errno.EINVAL):  # which parsers raise for bad content
                failures.append(error)
            raise

    with shielded.reraising_errors():
        (result,) = guarded(written(), WHOLE_FILE)
    if failures:
        raise failures[0]
    if isinstance(result, Gap):
        raise UnreadableError(result.status, result.reason)
    return result


def _write(
    file: BinaryIO, name: str, out: BinaryIO, ocr: bool, editor: Editor, path: FilePath | None
) -> Rewritten:
    size = file.seek(0, SEEK_END)
    identity = identify(file, name)
    if identity.obstacle:
        raise UnreadableError(identity.obstacle.status, identity.obstacle.reason)
    format = "picture" if identity.is_picture else identity.format
    file.seek(0)
    source = Source(file, size, identity.encoding, Budget(size), ocr, name, path)
    if read := placing_reader(format, name):
        return Rewritten(None, write_records(read, source, out, editor))
    module = format if format in _WRITABLE_FORMATS else "extracted"
    result: Rewritten = import_module(f"{formats.__name__}.{module}").write(source, out, editor)
    return result
