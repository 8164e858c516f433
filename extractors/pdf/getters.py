"""PDFium's getters, which are called twice: for the size, then to fill a buffer."""

import ctypes
from collections.abc import Callable

import pypdfium2.raw as raw

from extractors.failures import damaged
from extractors.limits import MAX_IN_MEMORY_BYTES, too_many_bytes


def get_bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, buffer, len(buffer))
    return buffer.raw


def get_string(getter: Callable[..., int], *arguments: object) -> str:
    def narrow(buffer: ctypes.Array[ctypes.c_char] | None, size: int) -> int:
        return getter(*arguments, ctypes.cast(buffer or 0, ctypes.POINTER(raw.FPDF_WCHAR)), size)

    return get_bytes(narrow).decode("utf-16-le", errors="replace").rstrip("\0")


def get_stream(getter: Callable[..., int], *arguments: object) -> bytes:
    def sized(buffer: object, size: int) -> int:
        needed = ctypes.c_ulong()
        if not getter(*arguments, buffer, size, needed):
            raise damaged()
        if needed.value > MAX_IN_MEMORY_BYTES:
            raise too_many_bytes(MAX_IN_MEMORY_BYTES)
        return needed.value

    return get_bytes(sized)
