"""Defers Ctrl-C to a safe moment, since any other could undo a transaction or drop a result."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def ctrl_c_held() -> Iterator[Callable[[], bool]]:
    """Yield a test for Ctrl-C, and raise it at the end. A second press is raised at once."""
    is_pressed = False

    def hold(*_: object) -> None:
        nonlocal is_pressed
        is_pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    is_ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if is_ours:
        signal.signal(signal.SIGINT, hold)
    try:
        yield lambda: is_pressed
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if is_pressed:
        raise KeyboardInterrupt
