"""All that we ask of Dask: which workers there are, and to run a task on one of them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from distributed import Client, Future, Security

from scanner.addresses import scheduler_address
from scanner.errors import UsageError

CONNECT_SECONDS = 10
SILENT_SECONDS = 60  # after which a scheduler or a worker counts as lost


class Scheduler:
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
        """Has the worker call a function of `reception`. Dask never gives the task to another."""
        key = "drivesift", uuid4().hex  # all of one group, as a scheduler never forgets a group
        return self._client.submit(_task(), step, *arguments, key=key, workers=[worker])

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)


def _task() -> Callable[..., object]:
    """A local function travels as its code, so the scheduler needs no Drivesift."""

    def drivesift(step: str, *arguments: bytes) -> object:
        from importlib import import_module

        return getattr(import_module("scanner.cluster.reception"), step)(*arguments)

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
