"""A worker's process as seen from outside: its pipe, its board and its memory."""

import os
import threading
from contextlib import closing, suppress
from multiprocessing.sharedctypes import RawValue
from queue import SimpleQueue

import psutil

from scanner.processes import Child
from scanner.reading.jobs import Job
from scanner.workers.serving import Board, serve

Batch = list[tuple[int, Job]]


class WorkerProcess:
    def __init__(self, arguments: tuple[object, ...], start_method: str | None) -> None:
        self.board: Board = RawValue(Board)
        self._child = Child(serve, self.board, *arguments, start_method=start_method)
        self.pipe = self._child.pipe
        self._batches = SimpleQueue[Batch | None]()
        threading.Thread(target=self._send_all, daemon=True).start()
        try:
            self.pipe.recv()
            self._gauge = psutil.Process(self._child.pid)
            self._memory_at_start = self._memory()
        except (EOFError, OSError, psutil.NoSuchProcess):
            self.end()
            raise OSError("cannot start a worker") from None

    @property
    def is_alive(self) -> bool:
        return self._child.is_alive

    def send(self, batch: Batch) -> None:
        """From another thread: the pipe may be full for as long as the worker hangs."""
        self._batches.put(batch)

    def growth(self) -> int:
        return self._memory() - self._memory_at_start

    def end(self) -> None:
        self._child.kill()
        self._batches.put(None)

    def _send_all(self) -> None:
        with closing(self.pipe):
            for batch in iter(self._batches.get, None):
                with suppress(OSError):  # whoever waits for the answer sees that it has ended
                    self.pipe.send(batch)

    def _memory(self) -> int:
        """Watched from outside: only Linux enforces a limit, and only on address space."""
        memory = self._gauge.memory_info()
        # On Windows `vms` is what is committed, as is `private`, which Wine does not fill in.
        return int(memory.vms if os.name == "nt" else memory.rss)
