"""Tells who owns files and who can read them, many at a time and with no risk of hanging."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import count

from scanner.sources.local.exposure import Permissions
from scanner.sources.local.share import NoAnswerError, Share, announce
from scanner.sources.local.walk import Access, Entry, owner_of

_walks = count()


def access_now(share: Share, entries: Iterable[Entry]) -> list[Access | None]:
    """Ask again, as the entries may be hours old. None is for a file that does not answer."""
    asked = list(entries)
    return share.ask(_access_now, asked) if asked else []


def access_in_one_walk() -> Callable[[Entry], Access]:
    """Make a function for the helper process that remembers the folders which it has met."""
    return partial(_access_as_listed, next(_walks))


def _access_now(entries: list[Entry]) -> list[Access | None]:
    permissions = Permissions()

    def access(entry: Entry) -> Access | None:
        try:
            announce(entry.path)
        except NoAnswerError:
            return None
        return owner_of(entry), str(permissions.audience(entry.path))

    return list(map(access, entries))


def _access_as_listed(walk: int, entry: Entry) -> Access:
    return owner_of(entry), str(_permissions_for(walk).audience_as_listed(entry))


@lru_cache(maxsize=8)
def _permissions_for(_walk: int) -> Permissions:
    return Permissions()
