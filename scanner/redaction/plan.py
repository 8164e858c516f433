"""What every worker of one run is told."""

from dataclasses import dataclass
from pathlib import Path

from scanner.drive.walk import stored_path
from scanner.keys import Key
from scanner.redaction.modes import Mode
from scanner.workers.jobs import Job


@dataclass(frozen=True)
class Plan:
    mode: Mode
    removed: frozenset[str]  # labels and kinds
    as_text: bool
    staging: Path  # a private folder, where a copy waits until it is checked and has its name

    def staged(self, job: Job, key: Key) -> Path:
        return self.staging / key.fingerprint(stored_path(job.entry.path))
