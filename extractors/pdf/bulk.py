"""Calls one of PDFium's functions for many objects, with no Python code run between the calls.

PDFium tells of one character or shape at a time. Here its handles are plain addresses, and ctypes
checks no argument, which makes a call three times as fast.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle, islice, repeat
from typing import Any, cast

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

AT_ONCE = 1024

Address = int
Integers = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def address_of(handle: Any) -> Address:
    return ctypes.addressof(handle.contents)


def page_object(address: Address) -> Any:
    """The handle that pypdfium2's own functions take."""
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


def results(function: Any, handles: Address | Integers, *numbers: int | Integers) -> Integers:
    """What the function returns for each row of the arguments. A single one counts for all."""
    return np.fromiter(_calls(function, handles, *map(_column, numbers)), np.intp)


def outputs(
    function: Any, handles: Address | Integers, *numbers: Integers, default: int = 0
) -> NDArray[Any]:
    """What the function writes through its remaining parameters, as a row for each of them."""
    count = np.size(numbers[0] if numbers else handles)
    buffer, pointers = _buffer(*function.argtypes[1 + len(numbers) :])
    calls = _calls(function, handles, *map(_column, numbers), *map(cycle, pointers))
    written = np.empty((len(buffer), count), buffer.dtype)
    for start in range(0, count, AT_ONCE):
        used = buffer[:, : count - start]
        used.fill(default)  # for the calls that fail
        deque(islice(calls, AT_ONCE), maxlen=0)
        written[:, start : start + AT_ONCE] = used
    return written


def _calls(function: Any, handles: Address | Integers, *others: Iterable[object]) -> Iterator[int]:
    pointer = ctypes.c_void_p
    first = repeat(pointer(handles)) if isinstance(handles, int) else map(pointer, handles.tolist())
    return map(_unchecked(function.__name__), first, *others)


def _column(numbers: int | Integers) -> Iterable[int]:
    return repeat(numbers) if isinstance(numbers, int) else numbers.tolist()


@cache
def _buffer(*parameters: Any) -> tuple[NDArray[Any], list[list[Any]]]:
    """Room for values of one type, and a pointer to each. Like PDFium, it is for one thread."""
    kind = parameters[0]._type_
    memory = (kind * AT_ONCE * len(parameters))()
    offsets = range(0, AT_ONCE * ctypes.sizeof(kind), ctypes.sizeof(kind))
    pointers = [[ctypes.byref(row, offset) for offset in offsets] for row in memory]
    return np.frombuffer(memory, kind).reshape(-1, AT_ONCE), pointers


@cache
def _unchecked(name: str) -> Callable[..., int]:
    function = getattr(raw, name)
    result = ctypes.c_ssize_t if hasattr(function.restype, "contents") else function.restype
    unchecked: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(result))  # it keeps the GIL
    unchecked.argtypes = None
    return cast(Callable[..., int], unchecked)
