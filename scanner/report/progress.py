"""Tells from the history what has happened to the files: each one's change, and the trend."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import StrEnum
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import sqlalchemy as sa

from dbs.index.files import under
from dbs.index.history import Audit, Event, events_since, list_audits, now
from dbs.index.listings import count_flagged, counted_as, has_file
from dbs.index.records import DISMISSED, UNREAD, ReviewState
from dbs.index.tables import Chosen
from scanner.errors import UsageError
from scanner.scoring import FLAGGED
from scanner.selection import Selection
from scanner.sources.paths import folder_of, is_within, parents

MOST_POINTS = 12
NO_PROGRESS = ("policy", "forgotten")  # causes that leave the drive as it was


class Change(StrEnum):
    NEW = "New"
    GONE = "Gone"
    QUARANTINED = "Quarantined"
    MOVED = "Moved"
    FLAGGED = "Now flagged"
    CLEANED = "No longer flagged"
    OTHER_LEVEL = "Level changed"
    UNREADABLE = "No longer readable"
    DISMISSED = "Dismissed"
    UNDISMISSED = "No longer dismissed"
    WIDENED = "Open to more people"
    RESTRICTED = "Open to fewer people"
    GREW = "About more people"
    DECIDED = "Decided"
    REOPENED = "Open again"


STEPS = {
    "new": (Change.NEW, Change.FLAGGED, Change.UNDISMISSED),
    "restricted": (Change.RESTRICTED,),
    "removed": (Change.GONE, Change.QUARANTINED),
    "cleaned": (Change.CLEANED,),
    "decided": (Change.DECIDED, Change.DISMISSED),
}


@dataclass(frozen=True)
class TrendPoint:
    """The numbers of flagged files at one time, and what happened since the point before."""

    time: datetime
    flagged: int
    high: int
    open_to_everyone: int
    undecided: int
    new: int = 0
    restricted: int = 0
    removed: int = 0  # deleted, quarantined, or moved out of the selection
    cleaned: int = 0  # still there, and no longer flagged
    decided: int = 0


class Condition(NamedTuple):
    """How a file stood. Its level is None while it is not there."""

    level: str | None
    exposure: str | None
    state: str | None

    @property
    def counts(self) -> tuple[bool, ...]:
        """Tell which of a trend point's first four numbers the file is in."""
        is_undecided = self.state in (None, ReviewState.OPEN)
        each = (True, self.level == "high", self.exposure == "everyone", is_undecided)
        return each if self.level in FLAGGED else (False,) * len(each)


class Span(NamedTuple):
    """All that happened to one file in a period."""

    path: str
    before: Condition
    after: Condition
    change: Change | None
    cause: str | None


def trend(
    connection: sa.Connection, selection: Selection, since: datetime | None, most: int = MOST_POINTS
) -> list[TrendPoint]:
    """Give a point for each audit, up to `most`, and one for now if anything has happened since.

    Earlier numbers are those of today with the history taken back.
    """
    audits = list_audits(connection)
    roots = {root for root in {it.root for it in audits} if concerns(connection, root, selection)}
    if not (times := _audit_times([each for each in audits if each.root in roots], since, most)):
        return []
    only = selection.scope if selection.owners else None
    events = _events(connection, selection, times[0], FLAGGED, only)
    if events and events[-1].time > times[-1]:
        times.append(max(now(), events[-1].time))
    counts, points = count_flagged(connection, selection.scope), []
    for end, start in pairwise(reversed(times)):
        period = []
        while events and events[-1].time > start:
            period.append(events.pop())
        spans = _spans(reversed(period))
        made = Counter(span.change for span in spans if _is_progress(span))
        steps = {name: sum(made[each] for each in changes) for name, changes in STEPS.items()}
        points.append(TrendPoint(end, *counts, **steps))
        counts = _taken_back(counts, spans)
    return [TrendPoint(times[0], *counts), *reversed(points)]


def changes(
    connection: sa.Connection, selection: Selection, last: Sequence[Audit], since: datetime | None
) -> tuple[list[dict[str, Any]], datetime | None]:
    """Give a row for each changed file, and the time compared with, if there is one.

    `last` has each root's last audit. By default a root is compared with the audit before that, or
    with an earlier one if nothing has happened since: scanning once more does not empty the list.
    """
    audits = list_audits(connection)
    ends = {
        audit.root: _ends(each for each in audits if is_within(audit.root, each.root))
        for audit in last
    }
    # At a first audit every file is new, so only what came after it is a change.
    starts = {root: max(times[0], since or times[0]) for root, times in ends.items() if times}
    if not starts:
        return [], None
    only = selection.at_any_level(connection) if selection.filters.keys() - {"level"} else None
    levels = selection.levels or FLAGGED
    events = _events(connection, selection, min(starts.values()), levels, only)
    root_in = cache(lambda at: next((each for each in (at, *parents(at)) if each in ends), ""))
    roots = [it.path if it.path in ends else root_in(folder_of(it.path)) for it in events]
    if not since:
        latest = {root: event.time for root, event in zip(roots, events, strict=True)}
        for audit in last:
            time = min(latest.get(audit.root, datetime.min), audit.finished or datetime.max)
            if earlier := [end for end in ends[audit.root] if end < time]:
                starts[audit.root] = earlier[-1]
    recent = (
        event
        for root, event in zip(roots, events, strict=True)
        if event.time > starts.get(root, datetime.max)
    )
    rows = [
        {"path": path, "change": change, "level_before": before.level, "level": after.level}
        | {"cause": cause, "exposure_before": before.exposure, "exposure": after.exposure}
        | {"state": after.state}
        for path, before, after, change, cause in _spans(recent)
        if change
    ]
    has_earlier = rows or since or any(times[1:] for times in ends.values())
    return sorted(rows, key=lambda row: row["path"]), min(starts.values()) if has_earlier else None


def start_of(since: date | str | None) -> datetime | None:
    """Give in UTC the time that a day or a time names. One without a zone is in UTC.

    >>> print(start_of("2021-03-14"), start_of("2021-03-14T09:30+01:00"))
    2021-03-14 00:00:00 2021-03-14 08:30:00
    """
    if since is None:
        return None
    try:
        time = datetime.fromisoformat(str(since))
        time = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise UsageError(f'"{since}" is no date of the form 2031-12-31') from None
    if time > now():
        raise UsageError(f"{since} has not come yet, so nothing can have changed since")
    return time


def overlaps(path: str, selection: Selection) -> bool:
    folders = selection.stored_folders
    return not folders or any(is_within(path, each) or is_within(each, path) for each in folders)


def concerns(connection: sa.Connection, root: str, selection: Selection) -> bool:
    """Tell whether the audits of a root are of interest to a selection."""
    if selection.owners:
        return has_file(connection, under([root]) & selection.scope)
    return overlaps(root, selection)


def _ends(audits: Iterable[Audit]) -> list[datetime]:
    present = now()  # an audit that ended later than this had a wrong clock
    return sorted(each.finished for each in audits if each.finished and each.finished <= present)


def _audit_times(audits: Sequence[Audit], since: datetime | None, most: int) -> list[datetime]:
    """Give the ends of the first and last audit, and of others spread evenly between them."""
    starts = {each.finished: each.started for each in audits}
    ends = _ends(audits)
    # The audits of several roots in one scan are one point.
    times = [end for end, later in pairwise(ends) if starts[later] > end] + ends[-1:]
    if since and times and since > times[0]:
        times = [since, *(time for time in times if time > since)]
    if len(times) <= most:
        return times
    step = (times[-1] - times[0]) / (most - 1)
    last_of_each_step = {(times[-1] - time) // step: time for time in times[1:]}
    return [times[0], *list(last_of_each_step.values())[1 - most :]]


def _events(
    connection: sa.Connection,
    selection: Selection,
    start: datetime,
    levels: Collection[str],
    only: Chosen | None,
) -> list[Event]:
    """Give the events as they look from within the selection's folders, the oldest first."""
    owners = selection.owners if selection.filters.keys() <= {"owner", "level"} else ()
    events = events_since(connection, start, levels, only, owners)
    if not (folders := selection.stored_folders):
        return events
    within = []
    for event in events:
        was_at = event.moved_from or event.path
        was_in, is_in = (
            any(is_within(at, each) for each in folders) for at in (was_at, event.path)
        )
        if is_in:
            within.append(event if was_in else event._replace(event="appeared", moved_from=None))
        elif was_in:  # where to is not this reader's to know
            within.append(event._replace(event="went", path=was_at, moved_from=None))
    return within


def _spans(events: Iterable[Event]) -> list[Span]:
    """Join the events of each file, following it through its moves."""
    files: dict[str, list[Event]] = {}
    overwritten = []
    for event in events:
        own = files.pop(event.moved_from or event.path, [])
        if replaced := files.get(event.path):
            if own and own[0].event == "appeared":  # a new version, saved under another name first
                own = replaced
            else:
                overwritten.append(replaced)
        own.append(event)
        files[event.path] = own
    return [_span(each) for each in (*overwritten, *files.values())]


def _span(events: list[Event]) -> Span:
    first, last = events[0], events[-1]
    before = after = Condition(None, None, None)
    if first.event != "appeared":
        level = counted_as(first.level_before, first.dismissed_before)
        before = Condition(level, first.exposure_before, first.state_before)
    if last.event != "went":
        after = Condition(counted_as(last.level, last.dismissed), last.exposure, last.state)
    if before.level != after.level:
        change: Change | None = _change_of_level(before.level, after.level, last.cause)
    else:
        is_moved = (first.moved_from or first.path) != last.path
        change = _other_change(before, after, [each.event for each in events], is_moved)
    return Span(last.path, before, after, change, last.cause)


def _change_of_level(before: str | None, after: str | None, cause: str | None) -> Change:
    if before is None:
        return Change.NEW
    if after is None:
        return Change.QUARANTINED if cause == "quarantined" else Change.GONE
    if DISMISSED in (before, after):
        return Change.DISMISSED if after == DISMISSED else Change.UNDISMISSED
    if after == UNREAD:
        return Change.UNREADABLE
    if (before in FLAGGED) == (after in FLAGGED):
        return Change.OTHER_LEVEL
    return Change.FLAGGED if after in FLAGGED else Change.CLEANED


def _other_change(
    before: Condition, after: Condition, events: list[str], is_moved: bool
) -> Change | None:
    if after.level in FLAGGED:
        if widenings := events.count("widened") - events.count("narrowed"):
            return Change.WIDENED if widenings > 0 else Change.RESTRICTED
        if "grew" in events:
            return Change.GREW
        if before.state != after.state and "decided" in events:
            return Change.REOPENED if after.state == ReviewState.OPEN else Change.DECIDED
    return Change.MOVED if after.level and is_moved else None


def _is_progress(span: Span) -> bool:
    was_or_is_flagged = span.before.level in FLAGGED or span.after.level in FLAGGED
    return was_or_is_flagged and span.cause not in NO_PROGRESS


def _taken_back(counts: Sequence[int], spans: Sequence[Span]) -> tuple[int, int, int, int]:
    """Give the counts before these spans. Not every change of an owner or of rights is an event."""
    earlier = list(counts)
    for (before, after), files in Counter(span[1:3] for span in spans).items():
        for at, (was, is_now) in enumerate(zip(before.counts, after.counts, strict=True)):
            earlier[at] += files * (was - is_now)
    flagged, high, is_open, undecided = (max(0, min(each, earlier[0])) for each in earlier)
    return flagged, high, is_open, undecided
