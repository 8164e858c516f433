"""Logs in, and makes a session behave the same whatever the server's defaults are."""

import os
import sys
from typing import Any
from weakref import WeakSet

import psycopg
from psycopg.abc import Buffer
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import PGconn, Ping
from psycopg.types.string import StrDumperUnknown

from dbs.index.address import MALFORMED, Server
from dbs.index.backend import BUSY_SECONDS
from dbs.index.errors import IndexUnusableError

Session = psycopg.Connection[Any]

OLDEST_VERSION = 14
ENCODINGS = ("UTF8", "SQL_ASCII")  # the second keeps the bytes that it is given
# Unless the URL says otherwise. Each side notices within two minutes that the other has gone.
DEFAULTS = {
    "fallback_application_name": "drivesift",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "tcp_user_timeout": "120000",
}
SETTINGS = {
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "lock_timeout": f"{BUSY_SECONDS}s",
    "idle_session_timeout": "0",  # one file may take hours
    "timezone": "UTC",
    "datestyle": "ISO",
    "bytea_output": "hex",
    "extra_float_digits": "1",  # exact
    "jit": "off",  # it takes longer than our queries
}
SET = "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) AS _ (name, value)"
KEEP_TO_ONE_SCHEMA = """
    SELECT set_config('search_path', quote_ident(schema), false)
    FROM current_schema() AS schema WHERE schema IS NOT NULL"""

_sessions = WeakSet[Session]()


class _WithoutNul(StrDumperUnknown):
    """Replaces NUL, which the server cannot store, so that no sheet's name stops a scan."""

    def dump(self, text: str) -> Buffer:
        return text.replace("\0", "\ufffd").encode()


def log_in(db: Server) -> Session:
    session = psycopg.connect(_parameters(db), autocommit=True)
    try:
        _set_up(session, db)
    except BaseException:
        session.close()
        raise
    session.adapters.register_dumper(str, _WithoutNul)
    session.autocommit = False
    _sessions.add(session)
    return session


def is_refusal(db: Server, error: psycopg.Error) -> bool:
    """Tell whether a failed login is the caller's to mend. libpq gives no code for that."""
    if isinstance(error, psycopg.errors.ConnectionTimeout) or not error.pgconn:
        return False
    return PGconn.ping(_parameters(db).encode()) == Ping.OK


def _parameters(db: Server) -> str:
    try:
        stated = conninfo_to_dict(db.secret_url)
    except (psycopg.Error, ValueError):  # whose messages quote the URL
        stated = None
    if stated is None:
        raise IndexUnusableError(f"db: {MALFORMED}")
    return make_conninfo("", **{**DEFAULTS, **stated, "client_encoding": "UTF8"})


def _set_up(session: Session, db: Server) -> None:
    if session.info.server_version < OLDEST_VERSION * 10_000:
        raise IndexUnusableError(f"the index {db} needs PostgreSQL {OLDEST_VERSION} or later")
    if (encoding := session.info.parameter_status("server_encoding")) not in ENCODINGS:
        raise IndexUnusableError(f"{db} is in {encoding}, and an index needs a database in UTF8")
    session.execute(SET, [list(SETTINGS), list(SETTINGS.values())])
    if not session.execute(KEEP_TO_ONE_SCHEMA).fetchone():
        raise IndexUnusableError(f"the search path of {db} has no schema that this role may use")


def _let_go() -> None:
    """Close the sessions in a forked worker, which could outlive its parent and keep its locks."""
    with open(os.devnull) as nothing:  # noqa: PTH123
        for session in _sessions:
            if not session.closed:
                os.dup2(nothing.fileno(), session.fileno())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go)
