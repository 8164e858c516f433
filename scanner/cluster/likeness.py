"""Whether two machines would find the same in a file."""

import hashlib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from matchers.tagger.folder import SHIPPED_MODEL, WEIGHTS
from scanner.detection import detection_version
from scanner.settings import Settings
from scanner.sync.code_versions import PACKAGES


def code_prints() -> dict[str, str]:
    """A hash of each file of code, rules, lexicons and the shipped model that a worker uses."""
    prints = {}
    for package in PACKAGES:
        folder = Path(str(files(package)))
        for path in sorted(folder.rglob("*.*")):
            if path.name != WEIGHTS and path.suffix != ".pyc":
                name = path.relative_to(folder.parent).as_posix()
                prints[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return prints


def data_prints(settings: Settings) -> dict[str, str | None]:
    """A hash of each thing that the settings only name. None if it cannot be read."""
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
    """
    >>> first_difference({"a": 1, "b": 2}, {"a": 1, "c": 3})
    'b'
    """
    return next((name for name in (*ours, *theirs) if ours.get(name) != theirs.get(name)), None)


def _version(settings: Settings) -> str | None:
    try:
        return detection_version(settings)
    except OSError:
        return None
