"""Works out who passes a file's rights, given the users and groups of their realm.

A set of users is an integer with a bit for each. Every set comes as those who surely are in it and
those who may be, so that what is unknown never turns into a yes or a no.
"""

import re
from collections.abc import Iterator
from functools import cache, reduce
from operator import and_
from typing import NamedTuple

from dbs.index.records import AccountKind, Principal, ReaderList, Readership
from scanner.sources.access.directory import UNLISTED, Account, Directory
from scanner.sources.access.rights import EVERYONE, Check, Doubt, Rights

DOUBTS: dict[str, str] = {
    Doubt.SHARE: "the share's permissions",
    Doubt.FOLDER: "whether a folder above keeps people out",
    Doubt.CONDITION: "whom a conditional entry means",
}
SOME_USERS = "the full list of users"


class _Users(NamedTuple):
    surely: int
    maybe: int  # includes those who surely are
    unknown: frozenset[str] = frozenset()  # why the two differ


class Evaluator:
    """Evaluates the rights of one realm, and remembers each group and check."""

    def __init__(self, directory: Directory) -> None:
        accounts = directory.accounts
        self.users = {at: each for at, each in accounts.items() if each.is_user}
        if directory.unlisted:
            self.users[UNLISTED] = Account("unknown", AccountKind.UNKNOWN)
        everyone = Account("everyone", AccountKind.EVERYONE)
        self._accounts = accounts | {EVERYONE: everyone}
        self._ids = sorted(self.users)
        self._numbers = {id_: number for number, id_ in enumerate(self._ids)}
        self._all = (1 << len(self._ids)) - 1
        self._counted = self._of_kind(AccountKind.USER)
        self._unlisted = self._of_kind(AccountKind.UNKNOWN)
        self._superusers = self._of_kind(AccountKind.SUPERUSER)
        self._members = cache(self._find_members)
        self._passing = cache(self._find_passing)
        self._listed = cache(self._list)

    def readers(self, rights: Rights) -> tuple[Readership, ReaderList]:
        share, *_ = passing = [self._passing(check) for check in rights.all_checks]
        surely = reduce(and_, (each.surely | self._superusers for each in passing), share.surely)
        maybe = reduce(and_, (each.maybe | self._superusers for each in passing), share.maybe)
        unknown = {SOME_USERS} if maybe & self._unlisted else set()
        for each in passing:
            if maybe & ~each.surely & ~self._superusers:
                unknown |= each.unknown
        found = _Users(surely & ~self._unlisted, maybe)
        narrowest = self._narrowest(rights)
        count = self._count(found)
        readership = Readership(
            count,
            self._size(self._passing(narrowest).surely & maybe) if count is None else count,
            self._size(self._all),
            tuple(sorted(unknown)),
            tuple(self._principals(narrowest, found)),
        )
        return readership, self._listed(found.surely, found.maybe)

    def _narrowest(self, rights: Rights) -> Check:
        """Choose the check that admits fewest. It names the readers best, as a folder's may."""
        *above, own = rights.all_checks
        sound = (check for check in above if not any(rule.who in DOUBTS for rule in check))
        people = self._counted | self._unlisted
        return min([own, *sound], key=lambda it: (self._passing(it).surely & people).bit_count())

    def _principals(self, check: Check, readers: _Users) -> Iterator[Principal]:
        for allows, who in check:
            members = self._members(who)
            among = _Users(members.surely & readers.surely, members.maybe & readers.maybe)
            if allows and who not in DOUBTS and (among.maybe or not members.maybe):
                name, kind, _ = self._accounts.get(who) or Account(who, AccountKind.UNKNOWN)
                yield Principal(who, name, kind.value, self._count(members), self._count(among))

    def _find_passing(self, check: Check) -> _Users:
        surely = maybe = surely_refused = maybe_refused = 0
        unknown: frozenset[str] = frozenset()
        for allows, who in check:
            members = self._members(who)
            unknown |= members.unknown
            if allows:
                surely |= members.surely & ~maybe_refused
                maybe |= members.maybe & ~surely_refused
            else:
                surely_refused |= members.surely
                maybe_refused |= members.maybe
        return _Users(surely, maybe, unknown)

    def _find_members(self, who: str) -> _Users:
        """Expand nested groups, which may hold one another."""
        surely, maybe, unknown = 0, 0, set()
        met, waiting = {who}, [who]
        while waiting:
            account = self._accounts.get(id_ := waiting.pop())
            if id_ == EVERYONE:
                return _Users(self._all, self._all)
            if id_ == UNLISTED:
                maybe |= self._unlisted
            elif id_ in self._numbers:
                surely |= 1 << self._numbers[id_]
            elif account and account.members is not None:
                waiting += (new := set(account.members) - met)
                met |= new
            else:
                unknown.add(DOUBTS.get(id_) or f"the members of {account.name if account else id_}")
        return _Users(surely, self._all if unknown else surely | maybe, frozenset(unknown))

    def _list(self, surely: int, maybe: int) -> ReaderList:
        certain, possible = (f"{users:0{len(self._ids)}b}"[::-1] for users in (surely, maybe))
        numbers = (bit.start() for bit in re.finditer("1", possible))
        return tuple((self._ids[number], certain[number] == "1") for number in numbers)

    def _count(self, users: _Users) -> int | None:
        size = self._size(users.surely)
        return None if users.maybe & self._unlisted or self._size(users.maybe) != size else size

    def _size(self, users: int) -> int:
        return (users & self._counted).bit_count()

    def _of_kind(self, kind: AccountKind) -> int:
        return sum(1 << at for id_, at in self._numbers.items() if self.users[id_].kind == kind)
