"""Chooses who reads: this machine, or the cluster that the settings name."""

from importlib.util import find_spec

from scanner.errors import UsageError
from scanner.keys import Key
from scanner.settings import Settings
from scanner.sources.protocol import Source
from scanner.workers.dispatch import Dispatcher
from scanner.workers.pool import Pool


def open_pool(settings: Settings, key: Key, ocr: bool, source: Source) -> Dispatcher:
    if not settings.cluster:
        return Pool(settings, key, source, ocr)
    _check_extra()
    from scanner.cluster.pool import ClusterPool

    return ClusterPool(settings.cluster, settings, key, ocr, source)


def check_cluster(address: str) -> None:
    """Fails now if it would after the listing, which may take hours."""
    _check_extra()
    from scanner.cluster.scheduler import Scheduler

    Scheduler(address).close()


def _check_extra() -> None:
    if not (find_spec("distributed") and find_spec("nacl")):
        raise UsageError("a cluster needs an extra: install drivesift[cluster]")
