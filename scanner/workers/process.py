"""A worker's process as seen from outside: its pipe, its board and its memory."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.sharedctypes import RawValue
from typing import Any

import psutil

from scanner.workers.jobs import Job
from scanner.workers.serving import Board, serve

# A process forked meanwhile would hold the new worker's end of the pipe open for ever.
_starting = threading.Lock()


class WorkerProcess:
    def __init__(self, arguments: tuple[object, ...], start_method: str | None) -> None:
        context: Any = multiprocessing.get_context(start_method)
        self.board: Board = RawValue(Board)
        with _starting:
            self.pipe, theirs = multiprocessing.Pipe()
            self._process = context.Process(
                target=serve, args=(theirs, self.board, *arguments), daemon=True
            )
            self._process.start()
            theirs.close()
        self._sender = ThreadPoolExecutor(1)
        try:
            self.pipe.recv()
            self._gauge = psutil.Process(self._process.pid)
            self._memory_at_start = self._memory()
        except (EOFError, OSError, psutil.NoSuchProcess):
            self.end()
            raise OSError("cannot start a worker") from None

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def send(self, batch: list[tuple[int, Job]]) -> None:
        """From another thread: the pipe may be full for as long as the worker hangs."""
        self._sender.submit(self.pipe.send, batch)

    def growth(self) -> int:
        return self._memory() - self._memory_at_start

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._sender.shutdown()
        self.pipe.close()

    def _memory(self) -> int:
        """Watched from outside: only Linux enforces a limit, and only on address space."""
        memory = self._gauge.memory_info()
        return int(getattr(memory, "private", memory.rss))
