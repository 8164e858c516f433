"""Chooses the files at or below a list of paths that is too long for one condition."""

import json
import os
from collections.abc import Sequence

import sqlalchemy as sa

from dbs.index.tables import Chosen, files


def ids_under(connection: sa.Connection, paths: Sequence[str]) -> sa.Select[int]:
    listed = _as_table(connection, paths)
    return sa.select(files.c.id).join_from(listed, files, _is_under(listed.c.value))


def at_paths(connection: sa.Connection, paths: Sequence[str]) -> Chosen:
    return files.c.path.in_(sa.select(_as_table(connection, paths).c.value))


def not_indexed(connection: sa.Connection, paths: Sequence[str]) -> list[str]:
    listed = _as_table(connection, paths)
    query = sa.select(listed.c.value).where(~sa.exists().where(_is_under(listed.c.value)))
    return sorted(connection.scalars(query))


def count_levels(connection: sa.Connection, ids: sa.Select[int]) -> dict[str | None, int]:
    """Count files by the level that they had before any dismissal."""
    level = files.c.level_before_dismissal
    query = sa.select(level, sa.func.count()).where(files.c.id.in_(ids)).group_by(level)
    return dict(connection.execute(query).all())


def _as_table(connection: sa.Connection, paths: Sequence[str]) -> sa.TableValuedAlias:
    value = sa.column("value", sa.Text)
    if connection.dialect.name == "sqlite":  # which has no arrays
        return sa.func.json_each(json.dumps(paths)).table_valued(value)
    return sa.func.unnest(sa.literal(paths, sa.ARRAY(sa.Text))).table_valued(value).render_derived()


def _is_under(root: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    is_url = root.contains("://")  # which has slashes on Windows too
    separator = sa.case((is_url, "/"), else_=os.sep)
    next_sign = sa.case((is_url, chr(ord("/") + 1)), else_=chr(ord(os.sep) + 1))
    path, folder = files.c.path, sa.func.rtrim(root, separator, type_=sa.Text)
    return (path == root) | (path >= folder + separator) & (path < folder + next_sign)
