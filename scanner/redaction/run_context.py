"""Holds the options, folders and keys that all workers of one run share."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nacl.secret import SecretBox

from scanner.keys import Key
from scanner.reading.jobs import Job
from scanner.redaction.data_subject import Subject
from scanner.redaction.modes_and_profiles import Mode
from scanner.sources.paths import stored_path


@dataclass(frozen=True)
class RunContext:
    """Tells a worker what to remove, and where to keep a file's values and its copy."""

    mode: Mode
    removed: frozenset[str]  # labels and kinds
    as_text: bool
    any_language: bool
    staging: Path  # a private folder, where a copy waits until it is checked and has its name
    # Another, on a local disk, for what the first pass over the files hands to the second.
    scratch: Path
    subject: Subject | None = None  # whose data stays, if the copies answer an access request
    confirmed: frozenset[str] = frozenset()  # the files in which a weak match is the subject
    # These exist only in memory, so what a killed run leaves in `scratch` is of no use to anyone.
    hashing: Key = field(default_factory=Key)
    encrypting: Key = field(default_factory=Key)

    def staged(self, job: Job) -> Path:
        return self.staging / self._name(job)

    def values_file(self, job: Job) -> Path:
        return self.scratch / self._name(job)

    def encrypted(self, value: object) -> bytes:
        return bytes(SecretBox(self.encrypting.secret).encrypt(pickle.dumps(value)))

    def decrypted(self, data: bytes) -> Any:
        """Load a value. The encryption is authenticated, so only this run's pickles are loaded."""
        return pickle.loads(SecretBox(self.encrypting.secret).decrypt(data))

    def _name(self, job: Job) -> str:
        return self.hashing.fingerprint(stored_path(job.entry.path))
