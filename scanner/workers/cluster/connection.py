"""The scan's connection to a Dask scheduler, and its encrypted calls to single workers."""

import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any
from uuid import uuid4

from distributed import Client, Future, KilledWorker, Security
from nacl.public import Box, PrivateKey, PublicKey

from scanner.errors import UsageError
from scanner.network_addresses import scheduler_address

CONNECT_SECONDS = 10
SILENT_SECONDS = 60  # after which a scheduler or a worker counts as lost


class WorkerLostError(Exception):
    """The worker is gone, or has ended this scan's pool."""


class WorkerRefusedError(Exception):
    """The worker is not to be used. The message says why."""


class WorkerCipher:
    """A cipher encrypts what passes between the scan and one worker.

    TLS keeps strangers out. This keeps the key, the settings, paths and results from Dask itself,
    which stores tasks and their results, logs them, shows them and spills them to disk.
    """

    def __init__(self, own: PrivateKey, theirs: bytes) -> None:
        self._box = Box(own, PublicKey(theirs))

    def seal(self, message: object) -> bytes:
        return bytes(self._box.encrypt(pickle.dumps(message)))

    def open(self, sealed: bytes) -> Any:
        return pickle.loads(self._box.decrypt(sealed))


class Scheduler:
    """This is all that we ask of Dask: which workers there are, and to run a task on one."""

    def __init__(self, address: str) -> None:
        try:  # settings may have been copied, which validates nothing
            self.address = scheduler_address(address)
        except ValueError as error:
            raise UsageError(f"cluster: {error}") from None
        security = _security(self.address)
        try:
            self._client = Client(
                self.address,
                timeout=CONNECT_SECONDS,
                security=security,
                name="drivesift",
                set_as_default=False,
                direct_to_workers=False,
            )
        except Exception as error:  # Dask's errors share no narrower class
            cause = error.__cause__ or error
            raise OSError(f"cannot reach the scheduler at {self.address}: {cause}") from None
        self._stream = self._client.scheduler_comm

    def workers(self) -> set[str]:
        lost = OSError(f"lost the scheduler at {self.address}; finished work is kept")
        if self._client.scheduler_comm is not self._stream:  # Dask is trying to connect again
            raise lost
        try:
            return set(self._client.nthreads(callback_timeout=SILENT_SECONDS))
        except Exception:
            raise lost from None

    def submit(self, worker: str, step: str, *arguments: bytes) -> Future[Any]:
        """Have a worker call a function of `remote`. Dask never gives the task to another."""
        key = "drivesift", uuid4().hex  # all of one group, as a scheduler never forgets a group
        return self._client.submit(_task(), step, *arguments, key=key, workers=[worker])

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)


class WorkerConnection:
    """A connection calls the methods of the scan's `RemotePool` on one Dask worker."""

    def __init__(self, scheduler: Scheduler, address: str) -> None:
        self._scheduler, self.address = scheduler, address
        self._own = PrivateKey.generate()
        self._cipher: WorkerCipher | None = None
        self._task: Future[Any] | None = None  # the scheduler forgets it once the next is made
        self._is_closed = False

    @property
    def is_open(self) -> bool:
        return bool(self._cipher) and not self._is_closed

    def greet(self) -> dict[str, str]:
        """Exchange public keys, and return the hashes of the worker's code."""
        try:
            theirs, code = self._run("greet")
        except TimeoutError:
            raise WorkerRefusedError(f"it ran no task within {SILENT_SECONDS} seconds") from None
        self._cipher = WorkerCipher(self._own, theirs)
        return dict(code)

    def call(self, method: str, *arguments: object) -> Any:
        assert self._cipher
        try:
            sealed = self._run("call", self._cipher.seal((method, arguments)))
        except TimeoutError:
            sealed = None
        if sealed is None:
            self._is_closed = True
            raise WorkerLostError
        if isinstance(answer := self._cipher.open(sealed), Exception):
            raise WorkerRefusedError(f"it failed with {answer}")
        return answer

    def close(self) -> None:
        """Cancel the call from another thread, since it would wait for its worker to return."""
        self._is_closed = True
        if task := self._task:
            with suppress(Exception):  # with the scheduler gone, Dask has cancelled it
                task.cancel()

    def _run(self, step: str, *arguments: bytes) -> Any:
        try:
            scan_key = bytes(self._own.public_key)
            self._task = self._scheduler.submit(self.address, step, scan_key, *arguments)
            if self._is_closed:
                raise WorkerLostError
            return self._task.result(SILENT_SECONDS)
        except (WorkerLostError, TimeoutError):
            raise
        except (CancelledError, KilledWorker):
            raise WorkerLostError from None
        except ImportError as error:
            raise WorkerRefusedError(f"it lacks this drivesift[cluster]: {error}") from None
        except Exception as error:  # anything may come back from a task
            self._scheduler.workers()  # is it the scheduler that has failed?
            raise WorkerRefusedError(f"it failed with {type(error).__name__}: {error}") from None


def _task() -> Callable[..., object]:
    """Return a local function, which travels as code, so the scheduler needs no Drivesift."""

    def drivesift(step: str, *arguments: bytes) -> object:
        from importlib import import_module

        return getattr(import_module("scanner.workers.cluster.remote"), step)(*arguments)

    return drivesift


def _security(address: str) -> Security:
    security = Security()
    if address.startswith("tls:"):
        try:
            context = security.get_connection_args("client")["ssl_context"]
        except OSError as error:
            raise UsageError(f"cannot load the certificates in Dask's settings: {error}") from None
        if not context:
            raise UsageError(
                f"{address} needs certificates: give ca-file, client.cert and client.key "
                "under distributed.comm.tls in Dask's settings"
            )
    return security
