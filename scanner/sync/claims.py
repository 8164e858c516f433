"""Lets only one scan or watcher at a time work on each root of an index.

A claim holds while its process has the lock that it names, so none outlives a crash.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from secrets import token_hex

import sqlalchemy as sa

from dbs.index.address import Address
from dbs.index.database import backend_of
from dbs.index.roots import Claim, add_claim, list_claims, remove_claims
from scanner.errors import UsageError
from scanner.sources.paths import is_within, stored_path


class ClaimedError(UsageError):
    """Someone else is at work on a root."""


@contextmanager
def claimed(engine: sa.Engine, db: Address, roots: Sequence[str], command: str) -> Iterator[None]:
    lock = token_hex(8)
    claims = [Claim(stored_path(root), command, lock) for root in roots]

    def claim_once(connection: sa.Connection) -> None:
        """A lock may be lost with a connection to a server, and its roots taken meanwhile."""
        if lock not in connection.info:
            with _closed_on_error(connection), connection.begin():
                take_lock(connection)
                remove_claims(connection, lock)
                _claim(connection, db, claims)
            connection.info[lock] = True

    with backend_of(db).lock(db, lock) as take_lock:
        sa.event.listen(engine, "engine_connect", claim_once)
        try:
            engine.connect().close()
            yield
        finally:
            sa.event.remove(engine, "engine_connect", claim_once)
            with suppress(sa.exc.OperationalError), engine.begin() as connection:
                remove_claims(connection, lock)


def held_claims(connection: sa.Connection, db: Address) -> list[Claim]:
    is_locked = backend_of(db).is_locked
    return [claim for claim in list_claims(connection) if is_locked(db, connection, claim.lock)]


def overlap(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)


def _claim(connection: sa.Connection, db: Address, claims: Sequence[Claim]) -> None:
    held = held_claims(connection, db)
    for other in list_claims(connection):
        if other not in held:
            remove_claims(connection, other.lock)
            backend_of(db).clear_lock(db, other.lock)
        elif any(overlap(claim.root, other.root) for claim in claims):
            raise ClaimedError(f"a {other.command} of {other.root} into {db} is running")
    for claim in claims:
        add_claim(connection, claim)


@contextmanager
def _closed_on_error(connection: sa.Connection) -> Iterator[None]:
    """Close a connection on an error, since its caller has yet to get it."""
    try:
        yield
    except BaseException:
        connection.close()
        raise
