"""The rows whose files were not found, until they turn up elsewhere or are dropped."""

import pickle
import time

from dbs.index.records import State
from scanner.sync.scratch import Scratch


class Missing:
    """A renamed folder may put a whole drive in here."""

    def __init__(self) -> None:
        self._count = 0
        self._scratch = Scratch(
            "CREATE TABLE gone (path TEXT UNIQUE, inode TEXT, stamp TEXT, since REAL, rest BLOB)",
            "CREATE INDEX origins ON gone (inode, stamp)",
        )

    def __len__(self) -> int:
        return self._count

    def add(self, path: str, state: State) -> None:
        self.take(path)
        row = path, state.inode, state.stamp, time.monotonic(), pickle.dumps(state)
        self._scratch.run("INSERT INTO gone VALUES (?, ?, ?, ?, ?)", *row)
        self._count += 1

    def take(self, path: str) -> State | None:
        rows = self._count and self._scratch.run("SELECT rest FROM gone WHERE path = ?", path)
        if not rows:
            return None
        self._scratch.run("DELETE FROM gone WHERE path = ?", path)
        self._count -= 1
        state: State = pickle.loads(rows[0][0])
        return state

    def path_of(self, inode: str, stamp: str) -> str | None:
        """Of the last file to go missing that was like this."""
        query = "SELECT path FROM gone WHERE inode = ? AND stamp = ? ORDER BY rowid DESC LIMIT 1"
        return next((path for (path,) in self._scratch.run(query, inode, stamp)), None)

    def oldest(self, seconds: float, most: int) -> list[str]:
        """Of those that have been missing for so long."""
        limit = time.monotonic() - seconds
        rows = self._scratch.run("SELECT path, since FROM gone ORDER BY rowid LIMIT ?", most)
        return [path for path, since in rows if since <= limit]
