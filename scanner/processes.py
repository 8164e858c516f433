"""Starts and ends child processes, which a hung mount may hold in the kernel past any kill."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

ENDING_SECONDS = 2

# A process forked meanwhile would hold the new child's end of the pipe open for ever.
_starting = threading.Lock()
_unkillable: list[Any] = []


class Child:
    """Runs `target(pipe, *arguments)` in a process that shares no output with ours."""

    def __init__(
        self, target: Callable[..., None], *arguments: object, start_method: str | None = None
    ) -> None:
        context: Any = multiprocessing.get_context(start_method)
        with _starting:
            _unkillable[:] = [each for each in _unkillable if each.is_alive()]  # reaps the others
            self.pipe, theirs = multiprocessing.Pipe()
            self._process = context.Process(
                target=_run, args=(target, theirs, *arguments), daemon=True
            )
            self._process.start()
            theirs.close()
        self.pid: int = self._process.pid

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def kill(self) -> None:
        """Kill it. If it does not die, neither this call nor our own exit waits for it."""
        self._process.kill()
        self._process.join(ENDING_SECONDS)
        if self.is_alive:
            # Python joins these at exit, and has no public way to take one off the list.
            multiprocessing.process._children.discard(self._process)  # type: ignore[attr-defined]
            with _starting:
                _unkillable.append(self._process)

    def close(self) -> None:
        self.kill()
        self.pipe.close()


def _run(target: Callable[..., None], *arguments: object) -> None:
    gc.freeze()  # a collection would copy the parent's pages, and close what the parent left open
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends its children
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A parser might print a file's text. And whoever reads our output would wait for a hung child.
    sys.stdout = sys.stderr = open(os.devnull, "r+", encoding="utf-8")  # noqa: PTH123, SIM115
    for stream in (0, 1, 2):
        os.dup2(sys.stdout.fileno(), stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target(*arguments)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
