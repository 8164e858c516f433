"""Describes the users and groups of a machine or a domain."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from dbs.index.records import AccountKind

SOME_DOMAIN = ""  # stands for a domain whose SID is not known
UNLISTED = "?unlisted"  # stands for users who could not be listed


class Account(NamedTuple):
    name: str
    kind: AccountKind
    # A group's direct members, if they could be learnt. Or the user for whom this is another id.
    members: Collection[str] | None = None

    @property
    def is_user(self) -> bool:
        return self.kind.is_single and self.members is None


@dataclass
class Directory:
    """The users who can log on, and the groups that were asked for, with the groups in those."""

    accounts: dict[str, Account] = field(default_factory=dict)  # by the ids that rules use
    # The SIDs of the domains that have further users, who could not be listed.
    unlisted: set[str] = field(default_factory=set)
