"""A user's labelling functions: each takes a text, and yields its start, end and label."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from matchers.documents import Span
from matchers.training.weak.voters import Function
from matchers.training.weak.votes import CLASSES
from scanner.errors import UsageError

MODULE = "drivesift_labelling_functions"


def load_functions(file: Path) -> dict[str, Function]:
    """Those that the file itself defines, but for names that start with an underscore."""
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = str(file)
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:  # the user's code may raise anything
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
    """No message is passed on, since it may quote the text."""
    try:
        given = list(function(text) or ())
    except Exception as error:
        problem = f"raised {type(error).__name__} at {_place(error, file)}"
        raise UsageError(f"the labelling function {name} {problem}") from None
    for vote in given:
        if problem := _fault(vote, len(text)):
            raise UsageError(f"the labelling function {name} gave {problem}")
    return [Span(*vote) for vote in given]


def _fault(vote: object, characters: int) -> str:
    match vote:
        case int(start), int(end), str(label):
            if not 0 <= start < end <= characters:
                return f"the span {start}-{end}, which is not within the {characters} characters"
            return "" if label in CLASSES else f"a label that is none of {', '.join(CLASSES)}"
    return "something other than (start, end, label)"


def _place(error: Exception, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    return f"{file}:{lines[-1]}" if lines else str(file)
