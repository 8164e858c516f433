"""Describes how widely a file can be read. Administrators do not count."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from dbs.index.records import exposure_of


class Exposure(StrEnum):
    OWNER = "owner"  # one account at most
    UNKNOWN = "unknown"
    GROUP = "group"  # a group, or named users besides the owner
    EVERYONE = "everyone"  # anyone with an account


# Before an audience that something unknown may narrow. Its exposure is then unknown.
AT_MOST = "unknown:"
NARROWNESS = {exposure: rank for rank, exposure in enumerate(Exposure)}


def narrower(one: Exposure, other: Exposure) -> Exposure:
    """Give the narrower of two. What is unknown may be as narrow as an owner, and no narrower.

    >>> narrower(Exposure.GROUP, Exposure.UNKNOWN), narrower(Exposure.OWNER, Exposure.UNKNOWN)
    (<Exposure.UNKNOWN: 'unknown'>, <Exposure.OWNER: 'owner'>)
    """
    return one if NARROWNESS[one] < NARROWNESS[other] else other


class Audience(NamedTuple):
    """Who can read a file, or get into a folder. As text, it is what the index stores.

    >>> file = Audience(Exposure.GROUP, ("g50,u1007",))
    >>> print(file.behind(Audience(Exposure.GROUP, ("g12",))))
    group:g12:g50,u1007
    """

    exposure: Exposure
    lists: tuple[str, ...] = ()  # of groups and users; a reader must be on each

    def behind(self, folder: "Audience") -> "Audience":
        """Give those of this audience who can also get into the folder."""
        if folder.exposure == Exposure.EVERYONE:
            return self
        exposure = narrower(self.exposure, folder.exposure)
        lists = {*self.lists, *folder.lists} if exposure == Exposure.GROUP else ()
        return Audience(exposure, tuple(sorted(lists)))

    def __str__(self) -> str:
        return ":".join([self.exposure, *self.lists])


def admitting(readers: Collection[str]) -> Audience:
    """Give the audience of what these groups and users can read, besides its owner."""
    if not readers:
        return Audience(Exposure.OWNER)
    return Audience(Exposure.GROUP, (",".join(sorted(readers)),))


def is_wider(audience: str, before: str) -> bool:
    """Tell whether people can read a file who could not before. What is unknown is never wider.

    Nobody new gets in as long as each earlier list, or a part of it, must still be passed.

    >>> is_wider("group:g50", "owner"), is_wider("group:g50,g51", "group:g50")
    (True, True)
    >>> is_wider("group:g12:g50", "group:g50"), is_wider("unknown", "owner")
    (False, False)
    >>> is_wider("unknown:everyone", "unknown:group:g50"), is_wider("everyone", "unknown:everyone")
    (True, False)
    """
    audience, before = audience.removeprefix(AT_MOST), before.removeprefix(AT_MOST)
    if audience == before:
        return False
    now, earlier = Exposure(exposure_of(audience)), Exposure(exposure_of(before))
    if now != earlier:
        return now != Exposure.UNKNOWN and NARROWNESS[now] > NARROWNESS[earlier]
    lists = _lists(audience)
    return bool(lists) and not all(any(new <= old for new in lists) for old in _lists(before))


def _lists(audience: str) -> list[set[str]]:
    return [set(each.split(",")) for each in audience.split(":")[1:]]
