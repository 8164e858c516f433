"""Tells in SQL which state a file is in, where an approval that has run out counts as open."""

from collections.abc import Collection

import sqlalchemy as sa

from dbs.index.records import ReviewState
from dbs.index.tables import IS_DECIDED, Chosen, decisions, files

HAS_RUN_OUT = (files.c.state == ReviewState.APPROVED.value) & files.c.decision_id.in_(
    sa.select(decisions.c.id).where(decisions.c.until < sa.func.current_date()).correlate(None)
)
STATE = sa.case((HAS_RUN_OUT, ReviewState.OPEN.value), else_=files.c.state)


def in_states(states: Collection[str]) -> Chosen:
    """Choose the files that are in any of these states today."""
    names = list(map(str, states))
    if ReviewState.OPEN in names:
        return files.c.state.in_(names) | HAS_RUN_OUT
    return sa.and_(IS_DECIDED, files.c.state.in_(names), ~HAS_RUN_OUT)
