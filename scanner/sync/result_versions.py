"""Labels a file's results with the versions that made them, and tells when they are outdated.

A label is the version of the detection, followed by that of each reader that the file needed:
"9f2c… pdf:41d0… zip:07be…".
"""

from collections.abc import Iterable

from scanner.detection import detection_version
from scanner.keys import Key
from scanner.settings import Settings
from scanner.sync.code_versions import code_versions


class ResultVersions:
    def __init__(self, settings: Settings, key: Key) -> None:
        common, self._readers = code_versions()
        self._detection = key.fingerprint(common + detection_version(settings))
        whole = self.label(self._readers)
        self._current = frozenset(whole.split())
        self.overall = key.fingerprint(whole)  # for a file whose readers are not known

    def label(self, readers: Iterable[str]) -> str:
        # A worker may have a reader that was installed since the start. Its results are outdated.
        versions = (f"{name}:{self._readers.get(name)}" for name in sorted(readers))
        return " ".join([self._detection, *versions])

    def is_current(self, label: str | None) -> bool:
        return label is not None and self._current.issuperset(label.split())


def is_upgrade(earlier: str | None, later: str | None) -> bool:
    """Tell whether a version differs between two labels. Needing another reader is no upgrade.

    >>> is_upgrade("d1 pdf:1", "d1 pdf:2"), is_upgrade("d1 pdf:1", "d1 pdf:1 zip:1")
    (True, False)
    """
    before, after = _versions(earlier), _versions(later)
    return any(before[name] != after[name] for name in before.keys() & after.keys())


def readers_in(label: str | None) -> set[str]:
    return _versions(label).keys() - {""}


def _versions(label: str | None) -> dict[str, str]:
    detection, *readers = (label or "").split(" ")
    return {"": detection} | dict(reader.split(":") for reader in readers)
