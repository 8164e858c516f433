"""Tells who owns files and who can read them, many at a time and with no risk of hanging."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import Any

from scanner.drive.exposure import Permissions
from scanner.drive.share import NoAnswerError, Share, announce
from scanner.drive.walk import Entry, entry_at, owner_of

Access = tuple[str | None, str]  # owner and audience

_numbers = count()


class AccessReader:
    """It remembers folders, so make a new one for each walk or batch. None is for no answer."""

    def __init__(self, share: Share) -> None:
        self._share, self._number = share, next(_numbers)

    def as_listed(self, entries: Iterable[Entry]) -> list[Access | None]:
        return self._ask(entries, is_fresh=True)

    def as_it_is_now(self, entries: Iterable[Entry]) -> list[Access | None]:
        return self._ask(entries, is_fresh=False)

    def _ask(self, entries: Iterable[Entry], is_fresh: bool) -> list[Access | None]:
        rows = list(map(tuple, entries))  # which are pickled in half the time
        return self._share.ask(_read, rows, is_fresh, self._number) if rows else []


def _read(rows: list[tuple[Any, ...]], is_fresh: bool, reader: int) -> list[Access | None]:
    permissions = _permissions_for(reader)
    return [_access(Entry._make(row), is_fresh, permissions) for row in rows]


def _access(entry: Entry, is_fresh: bool, permissions: Permissions) -> Access | None:
    try:
        announce(entry.path)
    except NoAnswerError:
        return None
    owner = owner_of(entry)
    return owner, str(permissions.audience_as_listed(entry if is_fresh else entry_at(entry.path)))


@lru_cache(maxsize=8)
def _permissions_for(_reader: int) -> Permissions:
    return Permissions()
