"""How widely a file can be read. Administrators, who can read anything, are left aside."""

from enum import StrEnum


class Exposure(StrEnum):
    OWNER = "owner"  # one account at most
    UNKNOWN = "unknown"
    GROUP = "group"  # a group, or named users besides the owner
    EVERYONE = "everyone"  # anyone with an account


NARROWNESS = {exposure: rank for rank, exposure in enumerate(Exposure)}


def narrower(one: Exposure, other: Exposure) -> Exposure:
    """Who gets past both. What is unknown may be as narrow as an owner, and no narrower.

    >>> narrower(Exposure.GROUP, Exposure.UNKNOWN), narrower(Exposure.OWNER, Exposure.UNKNOWN)
    (<Exposure.UNKNOWN: 'unknown'>, <Exposure.OWNER: 'owner'>)
    """
    return one if NARROWNESS[one] < NARROWNESS[other] else other
