"""Drops old history, audits, alerts and reveals, without trusting a clock that has leapt."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

import sqlalchemy as sa

from dbs.index import alerts, history
from dbs.index.tables import reveals

LEAP = timedelta(days=35)  # monthly scans make none
DAYS_OF_PROOF, SPAN_OF_PROOF = 5, timedelta(days=30)


def drop_expired(connection: sa.Connection, days: int) -> None:
    now = history.now()
    limit = trusted_time(now, history.audit_days(connection)) - timedelta(days=days)
    history.drop_expired(connection, limit, now)
    history.drop_rows(connection, alerts.alerts.c.time, limit, now)
    history.drop_rows(connection, reveals.c.time, limit, now)


def trusted_time(now: datetime, audit_days: Sequence[datetime]) -> datetime:
    """Give the time before the last leaps of the clock, or the present if it is proven.

    `audit_days` has a time for each day with an audit, the last one made first. A leap is believed
    once there have been audits on five days after it, over at least a month.

    >>> print(trusted_time(datetime(2032, 1, 2), [datetime(2032, 1, 1), datetime(2030, 1, 1)]))
    2030-01-01 00:00:00
    """
    trusted, seen = now, set()
    for later, earlier in pairwise([now, *audit_days]):
        seen.add(later.date())
        if len(seen) >= DAYS_OF_PROOF and now - later >= SPAN_OF_PROOF:
            break
        if later - earlier > LEAP:
            trusted = min(trusted, earlier)
    return trusted
