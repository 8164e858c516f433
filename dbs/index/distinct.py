"""Counting millions of distinct fingerprints in little memory."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]

FINGERPRINT = np.dtype([("key", ">i8"), ("rest", "V4")])
MOST_LOOSE_KEYS = 1_000_000


class Distinct:
    """A set of keys at eight bytes each."""

    def __init__(self) -> None:
        self._parts, self._loose = [np.empty(0, np.int64)], 0

    def add(self, keys: Keys) -> None:
        self._parts.append(keys)
        self._loose += len(keys)
        if self._loose > max(MOST_LOOSE_KEYS, len(self._parts[0])):
            self.count()

    def count(self) -> int:
        keys = np.sort(np.concatenate(self._parts))
        self._parts, self._loose = [keys[np.diff(keys, prepend=keys[:1] - 1) != 0]], 0
        return len(self._parts[0])


def keys_of(fingerprints: str) -> Keys:
    """The short keys of fingerprints that stand one after another."""
    return np.frombuffer(bytes.fromhex(fingerprints), FINGERPRINT)["key"].astype(np.int64)


def fingerprints_in(fingerprints: str) -> set[str]:
    """Split fingerprints that stand one after another."""
    digits = 2 * FINGERPRINT.itemsize
    return {fingerprints[at : at + digits] for at in range(0, len(fingerprints), digits)}
