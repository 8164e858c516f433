"""Seals what passes between the scan and one worker.

TLS keeps strangers out. This keeps the key, the settings, paths and results from Dask itself,
which stores tasks and their results, logs them, shows them and spills them to disk.
"""

import pickle
from typing import Any

from nacl.public import Box, PrivateKey, PublicKey


class Envelopes:
    def __init__(self, own: PrivateKey, theirs: bytes) -> None:
        self._box = Box(own, PublicKey(theirs))

    def seal(self, message: object) -> bytes:
        return bytes(self._box.encrypt(pickle.dumps(message)))

    def open(self, sealed: bytes) -> Any:
        return pickle.loads(self._box.decrypt(sealed))
