"""Which changes are worth an alert, and what it says. Only watched roots have alerts."""

import sqlalchemy as sa

from dbs.index import alerts, files, roots
from dbs.index.records import Verdict
from dbs.index.totals import add_up
from scanner.drive.mounts import is_within
from scanner.policy import Level
from scanner.scoring import FLAGGED


class Alerter:
    """Lasts for one transaction, so that an alert is stored with its cause or not at all."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._watches = roots.list_watches(connection)

    def note(self, path: str, before: str | None, verdict: Verdict, changed_ns: int) -> None:
        if not self._watches or verdict.level not in FLAGGED:
            return
        level = Level(verdict.level)
        if level.rank <= Level(before or Level.NONE).rank:
            return
        watch = next((each for each in self._watches if is_within(path, each.root)), None)
        # What was there from the start is left to the summary.
        if watch and (watch.is_summarised or changed_ns >= watch.since_ns):
            row = files.known_of(self._connection, [path])[path]
            fields = {
                "event": "rose" if before in FLAGGED else "flagged",
                "text": f"Drivesift: a file is now {level}, with a score of {verdict.score}",
                "path": path,
                "level_before": before,
                **vars(verdict),
                "owner": row.owner,
                "exposure": row.exposure,
            }
            alerts.add_alert(self._connection, watch.root, fields)


def summarise(connection: sa.Connection, root: str) -> None:
    """End the first catch-up of a root, unless it is over."""
    if any(each.root == root and not each.is_summarised for each in roots.list_watches(connection)):
        totals = add_up(connection, [root])
        flagged = sum(totals.levels.get(level, 0) for level in FLAGGED)
        fields = {
            "event": "summary",
            "text": f"Drivesift: caught up; {flagged:,} of {totals.files:,} files are flagged",
            "files": totals.files,
            "levels": {level.value: totals.levels.get(level, 0) for level in Level},
            "unread": sum(totals.unread.values()),
        }
        alerts.add_alert(connection, root, fields)
        roots.update_watch(connection, root, is_summarised=True)
