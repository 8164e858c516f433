"""Makes calls to the drive in a helper process, since a call to a hung mount may never return.

A thread would not do: one that hangs in the kernel keeps its whole process from ending.
"""

import ctypes
import errno
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.sharedctypes import RawValue
from typing import Any, TypeVar, TypeVarTuple

from scanner.processes import Child
from scanner.sources.paths import is_within
from scanner.sources.stalls import NO_ANSWER, Stalls

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

WATCH_SECONDS = 0.05
STOPPING_SECONDS = 1  # for which a call is still waited for once the user has asked to stop
LONGEST_PATH = 32_767


class NoAnswerError(OSError):
    """The path is in a place that has stopped answering."""


class _Board(ctypes.Structure):
    """Memory in which a helper shows what it is waiting for."""

    calls: int
    path: str
    _fields_ = (("calls", ctypes.c_int64), ("path", ctypes.c_wchar * LONGEST_PATH))


# Both are set in a helper process, and have no effect in any other.
_board = _Board()
_silent: tuple[str, ...] = ()


def announce(path: str) -> None:
    """Say which path the next system calls are about. Raises if it is known not to answer."""
    if _silent and any(is_within(path, place) for place in _silent):
        raise NoAnswerError(errno.ETIMEDOUT, NO_ANSWER, path)
    _board.path = path[:LONGEST_PATH]
    _board.calls += 1


class Share:
    """The way to the drive for a process that must not hang. Any thread may use it."""

    def __init__(
        self, stall_timeout: float, should_stop: Callable[[], bool] = lambda: False
    ) -> None:
        self.stalls, self.should_stop = Stalls(stall_timeout), should_stop
        self._helper: tuple[Child, _Board] | None = None
        self._begun: object = None  # the call whose answer the helper owes
        self._lock = threading.Lock()

    def ask(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a function that changes nothing, and that announces each path before it uses it.

        If it hangs, that path is silenced and the function is called again. So it meets a hung
        path as an OSError, like any other that cannot be reached.
        """
        with self._lock:
            try:
                result, error = self._answer(function, arguments)
            except (EOFError, ConnectionError):  # as when it was killed for want of memory
                try:
                    result, error = self._answer(function, arguments)
                except (EOFError, ConnectionError):
                    raise OSError("the process that lists the drive keeps ending") from None
        if error:
            raise error
        answer: T = result
        return answer

    def begin(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Let the helper start on the call that will be asked next, while we do other work."""
        with self._lock, suppress(EOFError, ConnectionError):  # which `ask` then deals with
            self._send(function, arguments)

    def close(self) -> None:
        self._begun = None
        if self._helper:
            self._helper[0].close()
            self._helper = None

    def _answer(self, function: object, arguments: object) -> tuple[Any, Exception | None]:
        while True:
            try:
                child, board = self._send(function, arguments)
                if self._wait(child, board):
                    answer: tuple[Any, Exception | None] = child.pipe.recv()
                    self._begun = None
                    return answer
            except BaseException:  # its answer would be taken for that of the next call
                self.close()
                raise
            self.close()
            if not board.path:
                raise OSError("the process that lists the drive has stalled")
            self.stalls.add(board.path)

    def _send(self, function: object, arguments: object) -> tuple[Child, _Board]:
        if self._begun not in (None, (function, arguments)):
            self.close()
        child, board = self._helper or self._start()
        if not self._begun:
            board.path, self._begun = "", (function, arguments)
            child.pipe.send((function, arguments, tuple(self.stalls.places)))
        return child, board

    def _start(self) -> tuple[Child, _Board]:
        board = RawValue(_Board)
        self._helper = Child(_serve, board), board
        self._helper[0].pipe.recv()
        return self._helper

    def _wait(self, child: Child, board: _Board) -> bool:
        """Tell whether it has answered. Time is counted, not clocked, as the machine may sleep."""
        calls, quiet_seconds = board.calls, 0.0
        while not child.pipe.poll(WATCH_SECONDS):
            quiet_seconds = quiet_seconds + WATCH_SECONDS if calls == board.calls else 0
            calls = board.calls
            timeout = 0 if self.should_stop() else self.stalls.timeout
            if quiet_seconds >= max(timeout, STOPPING_SECONDS):
                return False
        return True


def _serve(pipe: Connection, board: _Board) -> None:
    global _board, _silent
    _board = board
    pipe.send(None)
    while True:
        function, arguments, _silent = pipe.recv()
        try:
            answer: tuple[object, Exception | None] = function(*arguments), None
        except Exception as error:
            answer = None, error
        pipe.send(answer)
