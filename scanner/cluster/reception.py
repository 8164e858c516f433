"""The two tasks that a Dask worker runs for us, and the stations that it keeps between them."""

import threading
from dataclasses import dataclass, field

from distributed import get_worker
from nacl.public import PrivateKey

from scanner.cluster.envelopes import Envelopes
from scanner.cluster.likeness import code_prints
from scanner.cluster.station import Station

LEASE_SECONDS = 60  # a scan that has been silent for so long is gone


@dataclass
class Visit:
    station: Station
    envelopes: Envelopes
    lease: threading.Timer | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_visits: dict[bytes, Visit] = {}  # by the visitor's public key
_code_imported = code_prints()


def greet(visitor: bytes) -> tuple[bytes, dict[str, str]]:
    """Gives our public key and our code. Only built-in types, which any version understands."""
    worker, own = get_worker(), PrivateKey.generate()
    station = Station(worker.state.nthreads, worker.memory_manager.memory_limit)
    _visits[visitor] = visit = Visit(station, Envelopes(own, visitor))
    _renew_lease(visitor, visit)
    # Readers would run what is on the disk now, and this process what was there then.
    return bytes(own.public_key), dict(code_prints().items() & _code_imported.items())


def call(visitor: bytes, sealed: bytes) -> bytes | None:
    """Calls a method of the visitor's station. None if there is none, as after a restart."""
    if not (visit := _visits.get(visitor)):
        return None
    with visit.lock:
        if visitor not in _visits:
            return None
        _renew_lease(visitor, visit)
        method, arguments = visit.envelopes.open(sealed)
        try:
            answer = getattr(visit.station, method)(*arguments)
        except Exception as error:  # Dask would log it
            answer = RuntimeError(f"{type(error).__name__}: {error}")
        if method == "close":
            del _visits[visitor]
    return visit.envelopes.seal(answer)


def _renew_lease(visitor: bytes, visit: Visit) -> None:
    if visit.lease:
        visit.lease.cancel()
    visit.lease = threading.Timer(LEASE_SECONDS, _expire, [visitor])
    visit.lease.daemon = True
    visit.lease.start()


def _expire(visitor: bytes) -> None:
    if visit := _visits.pop(visitor, None):
        with visit.lock:
            visit.station.close()
