"""Looks up this machine's users and groups, wherever its name service gets them."""

import platform
import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from dbs.index.records import AccountKind
from scanner.sources.access.descriptors import ALL_USERS
from scanner.sources.access.directory import SOME_DOMAIN, UNLISTED, Account, Directory
from scanner.sources.local import windows_acls

POSIX_REALM = platform.node()
WINDOWS_REALM = f"{POSIX_REALM} (Windows ACLs)"


def directory_of(realm: str, ids: Collection[str]) -> Directory | None:
    if realm == WINDOWS_REALM:
        return Directory({sid: windows_acls.account(sid) for sid in ids} | ALL_USERS, {SOME_DOMAIN})
    return _posix_directory(ids) if realm == POSIX_REALM else None


@cache
def user_name(user: int) -> str:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(user).pw_name
    return str(user)


def _posix_directory(ids: Collection[str]) -> Directory | None:
    """SSSD and winbind list no accounts by default, so each that is named is asked for too."""
    if sys.platform == "win32":
        return None
    import grp
    import pwd

    users = {user.pw_name: user for user in pwd.getpwall()}
    listed_uids = {user.pw_uid for user in users.values()}
    listed_gids = {group.gr_gid for group in grp.getgrall()}
    accounts, groups = {}, []
    for id_ in ids:
        number = int(id_[1:])
        try:
            if id_.startswith("g"):
                groups.append(grp.getgrgid(number))
            elif number not in listed_uids:
                user = pwd.getpwuid(number)
                users[user.pw_name] = user
        except KeyError:  # deleted, or from another machine
            kind = AccountKind.GROUP if id_.startswith("g") else AccountKind.DISABLED
            accounts[id_] = Account(str(number), kind)
    for name in {name for group in groups for name in group.gr_mem} - users.keys():
        with suppress(KeyError):
            users[name] = pwd.getpwnam(name)
    by_primary_group = defaultdict(list)
    for user in users.values():
        kind = AccountKind.USER if user.pw_uid else AccountKind.SUPERUSER
        accounts.setdefault(f"u{user.pw_uid}", Account(user.pw_name, kind))
        by_primary_group[user.pw_gid].append(f"u{user.pw_uid}")
    lists_all = all(user.pw_uid in listed_uids for user in users.values())
    lists_all &= all(group.gr_gid in listed_gids for group in groups)
    for name, _, gid, names in groups:
        members = [f"u{users[each].pw_uid}" for each in names if each in users]
        members += by_primary_group[gid] + ([] if lists_all else [UNLISTED])
        accounts[f"g{gid}"] = Account(name, AccountKind.GROUP, members)
    return Directory(accounts, set() if lists_all else {SOME_DOMAIN})
