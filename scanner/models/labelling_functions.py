"""Loads a user's labelling functions. Each takes a text and yields (start, end, label)."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any

from matchers.documents import Span
from matchers.training.weak.voters import Function
from matchers.training.weak.votes import CLASSES
from scanner.errors import UsageError

MODULE = "drivesift_labelling_functions"
FAULTS = Exception, SystemExit  # or a function's `sys.exit()` would look like success


def load_functions(file: Path) -> dict[str, Function]:
    """Run the file, and return the public functions that it defines itself."""
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = str(file)
    try:
        source = file.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read the functions {file}: {error.strerror}") from None
    sys.path.append(str(file.resolve().parent))  # it may import the files beside it
    try:
        exec(compile(source, file, "exec"), vars(module))
    except FAULTS as error:
        raise UsageError(f"cannot load {_place(error, file)}: {error!r}") from None
    functions: dict[str, Function] = {
        name: partial(_checked, name, function, file)
        for name, function in vars(module).items()
        if inspect.isroutine(function) and function.__module__ == MODULE and name[0] != "_"
    }
    if not functions:
        raise UsageError(f"{file} defines no labelling function")
    return functions


def _checked(
    name: str, function: Callable[[str], Iterable[Any] | None], file: Path, text: str
) -> list[Span]:
    """Call the function and validate its spans. Its errors are not quoted: they may hold text."""
    try:
        given = list(islice(function(text) or (), len(text) + 1))
    except FAULTS as error:
        problem = f"raised {type(error).__name__} at {_place(error, file)}"
        raise UsageError(f"the labelling function {name} {problem}") from None
    if len(given) > len(text):
        raise UsageError(f"the labelling function {name} gave more spans than there are characters")
    for vote in given:
        if problem := _fault(vote, len(text)):
            raise UsageError(f"the labelling function {name} gave {problem}")
    return [Span(int(start), int(end), label) for start, end, label in given]


def _fault(vote: object, characters: int) -> str:
    match vote:
        case Integral() as start, Integral() as end, str(label):
            if not 0 <= int(start) < int(end) <= characters:
                return f"the span {start}-{end}, which is not within the {characters} characters"
            return "" if label in CLASSES else f"a label that is none of {', '.join(CLASSES)}"
    return "something other than (start, end, label)"


def _place(error: BaseException, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f"{file}:{lines[-1]}" if lines else str(file)
