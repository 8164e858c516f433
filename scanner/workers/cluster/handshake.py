"""Checks that a cluster worker would get the scan's own results, before it is sent the key."""

import hashlib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from extractors import installed_extras
from matchers.tagger.folder import SHIPPED_MODEL, WEIGHTS
from scanner.detection import detection_version
from scanner.keys import Key
from scanner.network_addresses import NEEDS_TLS, is_private
from scanner.reading.jobs import OCR
from scanner.reading.ocr_pass import why_no_ocr
from scanner.settings import LIMITS, Detection, Settings
from scanner.sources.protocol import Source
from scanner.workers.cluster.connection import WorkerConnection, WorkerRefusedError

SENT_SETTINGS = (
    *(*Detection.model_fields, "policy", "rules", "levels"),
    *(*LIMITS, "workers", "ocr_memory", "read_rate"),
)
PACKAGES = ("extractors", "dbs", "matchers", "scanner")


class Handshake:
    """A handshake compares each worker's code, data and extras with this machine's."""

    def __init__(self, settings: Settings, key: Key, source: Source, ocr: bool) -> None:
        self._key, self._source, self._ocr = key, source, ocr
        self._code, self._data = code_prints(), data_prints(settings)
        self._extras = installed_extras() - ({OCR} if why_no_ocr(settings) else set())
        self._stated = {name: getattr(settings, name) for name in SENT_SETTINGS}
        if settings.model == SHIPPED_MODEL:  # which lies wherever a worker has it installed
            del self._stated["model"]

    def admit(self, worker: WorkerConnection) -> int:
        """Check a worker, send it the key, and return how many files it reads at a time."""
        if not is_private(worker.address):
            raise WorkerRefusedError(NEEDS_TLS)
        if file := first_difference(self._code, worker.greet()):
            raise WorkerRefusedError(
                f"its Drivesift differs from this one in {file}; "
                "install the same, and start the worker again"
            )
        data, extras = worker.call("describe", self._stated)
        if part := first_difference(self._data, data):
            raise WorkerRefusedError(f"its {part} differs from this machine's, or is missing")
        if lacking := self._extras - extras:
            raise WorkerRefusedError(f"it lacks drivesift[{','.join(sorted(lacking))}]")
        return int(worker.call("open", self._key, self._source, self._ocr))


def code_prints() -> dict[str, str]:
    """Hash each file of code, rules, lexicons and the shipped model, by its name."""
    prints = {}
    for package in PACKAGES:
        folder = Path(str(files(package)))
        for path in sorted(folder.rglob("*.*")):
            if path.name != WEIGHTS and path.suffix != ".pyc":
                name = path.relative_to(folder.parent).as_posix()
                prints[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return prints


def data_prints(settings: Settings) -> dict[str, str | None]:
    """Hash each model and list that the settings name. The hash is None if it cannot be read."""
    parts = {}
    if settings.model != SHIPPED_MODEL:
        parts[f"model {settings.model}"] = Settings(model=settings.model)
    for name, entries in settings.lists.items():
        if entries.file:
            parts[f"list {entries.file}"] = Settings(lists={name: entries})
    if settings.allow.file:
        parts[f"list {settings.allow.file}"] = Settings(allow=settings.allow)
    return {name: _version(part) for name, part in parts.items()}


def first_difference(ours: Mapping[str, object], theirs: Mapping[str, object]) -> str | None:
    """Return the first name on which the two disagree.

    >>> first_difference({"a": 1, "b": 2}, {"a": 1, "c": 3})
    'b'
    """
    return next((name for name in (*ours, *theirs) if ours.get(name) != theirs.get(name)), None)


def _version(settings: Settings) -> str | None:
    try:
        return detection_version(settings)
    except OSError:
        return None
