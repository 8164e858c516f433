"""The scan's calls to the station on one Dask worker."""

from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from distributed import Future, KilledWorker
from nacl.public import PrivateKey

from scanner.cluster.envelopes import Envelopes
from scanner.cluster.scheduler import SILENT_SECONDS, Scheduler


class LostError(Exception):
    """The worker, or its station, is gone."""


class RefusedError(Exception):
    """The worker is not to be used. The message says why."""


class Line:
    def __init__(self, scheduler: Scheduler, address: str) -> None:
        self._scheduler, self.address = scheduler, address
        self._own = PrivateKey.generate()
        self._envelopes: Envelopes | None = None
        self._task: Future[Any] | None = None  # the scheduler forgets it once the next is made
        self._is_cut = False

    @property
    def is_open(self) -> bool:
        return bool(self._envelopes) and not self._is_cut

    def greet(self) -> dict[str, str]:
        """Gives the hashes of the worker's code."""
        try:
            theirs, code = self._run("greet")
        except TimeoutError:
            raise RefusedError(f"it ran no task within {SILENT_SECONDS} seconds") from None
        self._envelopes = Envelopes(self._own, theirs)
        return dict(code)

    def call(self, method: str, *arguments: object) -> Any:
        assert self._envelopes
        try:
            sealed = self._run("call", self._envelopes.seal((method, arguments)))
        except TimeoutError:
            sealed = None
        if sealed is None:
            self._is_cut = True
            raise LostError
        if isinstance(answer := self._envelopes.open(sealed), Exception):
            raise RefusedError(f"it failed with {answer}")
        return answer

    def cut(self) -> None:
        """From another thread, since a task would wait for its worker to come back."""
        self._is_cut = True
        if task := self._task:
            with suppress(Exception):  # with the scheduler gone, Dask has cancelled it
                task.cancel()

    def _run(self, step: str, *arguments: bytes) -> Any:
        try:
            visitor = bytes(self._own.public_key)
            self._task = self._scheduler.submit(self.address, step, visitor, *arguments)
            if self._is_cut:
                raise LostError
            return self._task.result(SILENT_SECONDS)
        except (LostError, TimeoutError):
            raise
        except (CancelledError, KilledWorker):
            raise LostError from None
        except ImportError as error:
            raise RefusedError(f"it lacks this drivesift[cluster]: {error}") from None
        except Exception as error:  # anything may come back from a task
            self._scheduler.workers()  # is it the scheduler that has failed?
            raise RefusedError(f"it failed with {type(error).__name__}: {error}") from None
