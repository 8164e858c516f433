"""Decides which changes under a watched root raise an alert, and writes its message."""

import re

import sqlalchemy as sa

from dbs.index import alerts, files, roots
from dbs.index.history import Change
from dbs.index.records import ReviewState, exposure_of
from dbs.index.totals import add_up
from scanner.display import printable
from scanner.policy import Level
from scanner.scoring import FLAGGED
from scanner.sources.paths import is_within

# What would end a code span, or make a link or a mention inside one.
CHAT_MARKUP = re.compile(r"[`<>]|(?<![^\W_])@|@(?=here|everyone)")
READERS = {"everyone": "everyone", "group": "more people", "unknown": "more people, it seems"}
REOPENED: dict[str, str] = {
    ReviewState.APPROVED: "is no longer approved",
    ReviewState.FIXED: "is still flagged, though it was marked as fixed",
}


class Alerter:
    """An alerter lasts for one transaction, so an alert is stored with its cause or not at all."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._watches = roots.list_watches(connection)

    def note(self, change: Change, changed_ns: int) -> None:
        """Raise one alert for a change that is already stored, if it is worth one."""
        if not self._watches or not (events := _alerting_events(change)):
            return
        path, before = change.path, change.before
        watch = next((each for each in self._watches if is_within(path, each.root)), None)
        # What was there from the start is left to the summary.
        if watch and (watch.is_summarised or changed_ns >= watch.since_ns):
            verdict, owner = files.verdict_and_owner(self._connection, path)
            news = ", and ".join(_describe(event, change, verdict.score) for event in events)
            fields = {
                "event": events[0],
                "text": f"Drivesift: {quoted(path)} {news}",
                "path": path,
                "level_before": before.level,
                **{name: vars(verdict)[name] for name in ("level", "score", "people", "reasons")},
                "owner": owner,
                "exposure": exposure_of(change.after.audience),
                "exposure_before": exposure_of(before.audience) if "widened" in events else None,
                "people_before": before.people if "grew" in events else None,
            }
            alerts.add_alert(self._connection, watch.root, fields)


def summarise(connection: sa.Connection, root: str) -> None:
    """Raise the summary alert that ends a root's first catch-up, unless it was raised before."""
    if any(each.root == root and not each.is_summarised for each in roots.list_watches(connection)):
        totals = add_up(connection, [root])
        flagged = sum(totals.levels.get(level, 0) for level in FLAGGED)
        fields = {
            "event": "summary",
            "text": f"Drivesift: caught up with {quoted(root)}; {flagged:,} of {totals.files:,} "
            f"files are flagged{f', and {totals.dismissed:,} dismissed' * bool(totals.dismissed)}",
            "files": totals.files,
            "levels": {level.value: totals.levels.get(level, 0) for level in Level},
            "unread": sum(totals.unread.values()),
            "dismissed": totals.dismissed,
        }
        alerts.add_alert(connection, root, fields)
        roots.update_watch(connection, root, is_summarised=True)


def quoted(path: str) -> str:
    """Write a path so that a chat program shows it as text, with no link, mention or format.

    >>> print(quoted("/srv/<!channel> to a@b.example, @here.txt"))
    `/srv/\\x3c!channel\\x3e to a@b.example, \\x40here.txt`
    """
    escaped = CHAT_MARKUP.sub(lambda sign: f"\\x{ord(sign[0]):02x}", printable(path))
    return f"`{escaped}`"


def _alerting_events(change: Change) -> list[str]:
    """Return the events of a change that are worth an alert, the gravest first."""
    before, after = change.before.level, change.after.level
    if after not in FLAGGED or change.after.state == ReviewState.APPROVED:
        return []
    others = [event for event in change.events if event in ("widened", "grew")]
    if change.before.state in REOPENED and change.after.state == ReviewState.OPEN:
        others += [] if change.cause else ["reopened"]
    if before not in FLAGGED:
        return ["flagged", *others]
    return ["rose", *others] if Level(after).rank > Level(before).rank else others


def _describe(event: str, change: Change, score: int | None) -> str:
    before, after = change.before, change.after
    if event == "reopened":
        return REOPENED[before.state]
    if event == "widened":
        return f"can now be read by {READERS[exposure_of(after.audience)]}"
    if event == "grew":
        return f"has grown from {before.people:,} to {after.people:,} people"
    return f"is now {after.level}, with a score of {score}"
