"""Makes calls to the drive in a helper process, since a call to a hung mount may never return.

A thread would not do: one that hangs in the kernel keeps its whole process from ending.
"""

import ctypes
import errno
import os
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


class _Progress(ctypes.Structure):
    """The shared memory in which a helper shows what it is waiting for."""

    calls: int
    path: str
    _fields_ = (("calls", ctypes.c_int64), ("path", ctypes.c_wchar * LONGEST_PATH))


# Both are set in a helper process, and have no effect in any other.
_progress = _Progress()
_hung_places: tuple[str, ...] = ()


def announce(path: str) -> None:
    """Say which path the next system calls are about. This raises if it is known to hang."""
    if _hung_places and any(is_within(path, place) for place in _hung_places):
        raise NoAnswerError(errno.ETIMEDOUT, NO_ANSWER, path)
    _progress.path = path[:LONGEST_PATH]
    _progress.calls += 1


class HelperProcess:
    """Makes the calls of a process that must not hang. Any thread may use it.

    A fork of that process makes its own calls, since whoever started the fork supervises it.
    """

    def __init__(self, stalls: Stalls, should_stop: Callable[[], bool], may_hang: bool) -> None:
        self.stalls, self._should_stop = stalls, should_stop
        self._protected = None if may_hang else os.getpid()
        self._helper: tuple[Child, _Progress] | None = None
        self._begun: object = None  # the call whose answer the helper owes
        self._lock = threading.Lock()

    def call(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a function that changes nothing, and that announces each path before it uses it.

        If it hangs, that path is added to the stalls and the function is called again. So it meets
        a hung path as an OSError, like any other that cannot be reached.
        """
        if os.getpid() != self._protected:
            return function(*arguments)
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
        """Let the helper start on the call that comes next, while we do other work."""
        if os.getpid() == self._protected:
            with self._lock, suppress(EOFError, ConnectionError):  # which `call` then deals with
                self._send(function, arguments)

    def close(self) -> None:
        self._begun = None
        if self._helper:
            self._helper[0].close()
            self._helper = None

    def _answer(self, function: object, arguments: object) -> tuple[Any, Exception | None]:
        while True:
            try:
                child, progress = self._send(function, arguments)
                if self._wait(child, progress):
                    answer: tuple[Any, Exception | None] = child.pipe.recv()
                    self._begun = None
                    return answer
            except BaseException:  # its answer would be taken for that of the next call
                self.close()
                raise
            self.close()
            if not progress.path:
                raise OSError("the process that lists the drive has stalled")
            self.stalls.add(progress.path)

    def _send(self, function: object, arguments: object) -> tuple[Child, _Progress]:
        if self._begun not in (None, (function, arguments)):
            self.close()
        child, progress = self._helper or self._start()
        if not self._begun:
            progress.path, self._begun = "", (function, arguments)
            child.pipe.send((function, arguments, tuple(self.stalls.places)))
        return child, progress

    def _start(self) -> tuple[Child, _Progress]:
        progress = RawValue(_Progress)
        self._helper = Child(_serve, progress), progress
        self._helper[0].pipe.recv()
        return self._helper

    def _wait(self, child: Child, progress: _Progress) -> bool:
        """Tell whether it has answered. Time is counted, not clocked, as the machine may sleep."""
        calls, quiet_seconds = progress.calls, 0.0
        while not child.pipe.poll(WATCH_SECONDS):
            quiet_seconds = quiet_seconds + WATCH_SECONDS if calls == progress.calls else 0
            calls = progress.calls
            timeout = 0 if self._should_stop() else self.stalls.timeout
            if quiet_seconds >= max(timeout, STOPPING_SECONDS):
                return False
        return True


def _serve(pipe: Connection, progress: _Progress) -> None:
    global _progress, _hung_places
    _progress = progress
    pipe.send(None)
    while True:
        function, arguments, _hung_places = pipe.recv()
        try:
            answer: tuple[object, Exception | None] = function(*arguments), None
        except Exception as error:
            answer = None, error
        pipe.send(answer)
