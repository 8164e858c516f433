"""Puts POSIX and Windows permissions in one form, which names groups and not their members.

So a file's rights stay as they are when people join or leave a group.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

EVERYONE = "*"


class Doubt(StrEnum):
    """Stands in a rule for people whom the server may or may not mean."""

    SHARE = "?share"
    FOLDER = "?folder"
    CONDITION = "?condition"


class AccessRule(NamedTuple):
    allows: bool
    who: str  # a SID, "u" or "g" with a POSIX number, `EVERYONE` or a `Doubt`


# The first rule that names someone decides for them, and whoever is in none is refused.
Check = tuple[AccessRule, ...]

OPEN: Check = (AccessRule(True, EVERYONE),)
UNKNOWN_SHARE: Check = (AccessRule(True, Doubt.SHARE),)


class Rights(NamedTuple):
    """The checks that a reader must all pass. As text, they are what the index stores.

    >>> rights = Rights("files", ((AccessRule(True, "g50"),), (AccessRule(False, "u7"), *OPEN)))
    >>> str(rights), Rights.parse(str(rights)) == rights
    ('files|+*|+g50|-u7 +*', True)
    """

    realm: str  # the machine whose accounts the rules name
    checks: tuple[Check, ...]  # of the folders, and last the file's own
    share: Check = OPEN  # the one check that holds for root too

    @classmethod
    def parse(cls, text: str) -> "Rights":
        realm, *checks = text.split("|")
        share, *rest = (
            tuple(AccessRule(it[0] == "+", it[1:]) for it in each.split()) for each in checks
        )
        return cls(realm, tuple(rest), share)

    @property
    def all_checks(self) -> tuple[Check, ...]:
        return self.share, *self.checks

    def __str__(self) -> str:
        checks = (" ".join("-+"[allows] + who for allows, who in each) for each in self.all_checks)
        return "|".join([self.realm, *checks])


def check_of(rules: Iterable[AccessRule]) -> Check:
    """Leave out the last rules if they only refuse, so that more files have equal rights."""
    kept = list(dict.fromkeys(rules))
    while kept and not kept[-1].allows:
        kept.pop()
    return tuple(kept)


def in_doubt(check: Check, doubt: Doubt) -> Check:
    """Give a check that the server may not apply, so that those whom it refuses may get in."""
    return (AccessRule(True, doubt), *check)
