"""Asks a server's lsarpc service for the names of SIDs, and its samr service for their members."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from typing import Any

from impacket.dcerpc.v5 import lsad, lsat, samr
from impacket.dcerpc.v5.dtypes import PRPC_UNICODE_STRING, ULONG
from impacket.dcerpc.v5.ndr import NDRCALL
from impacket.dcerpc.v5.rpcrt import DCERPCException

from dbs.index.bulk import batches
from dbs.index.records import AccountKind
from scanner.sources.access.descriptors import ALL_USERS, DOMAIN, domain_of
from scanner.sources.access.directory import SOME_DOMAIN, Account, Directory
from scanner.sources.smb.client import Client
from scanner.sources.smb.rpc import RefusedError, service

AT_ONCE = 500
MORE_ENTRIES, SOME_NOT_MAPPED, NONE_MAPPED, INVALID_SID = 0x105, 0x107, 0xC000_0073, 0xC000_0078
NO_SUCH_GROUP, NO_SUCH_ALIAS = 0xC000_0066, 0xC000_0151
USER, GROUP, ALIAS, WELL_KNOWN, COMPUTER = 1, 2, 4, 5, 9  # what a SID stands for
DOMAIN_USERS, BUILTIN = 513, "S-1-5-32"
UNIX_USER, UNIX_ROOT = "S-1-22-1", "S-1-22-1-0"  # Samba's ids for its machine's own users
# Dial-up, Batch, Interactive, Service, Anonymous and remote desktop are no network logons.
OTHER_LOGONS = {f"S-1-5-{number}" for number in (1, 3, 4, 6, 7, 13, 14)}

ASK_FOR_USER_AND_DOMAIN = bytes(8) + b"\1" + bytes(7)  # null pointers, the last behind another

Names = dict[str, tuple[str, int]]  # each SID's name, and what it stands for


def look_up(client: Client, server: str, sids: Collection[str]) -> Names:
    """Name those of these SIDs that the server knows. This raises `OSError`."""
    names: Names = {}
    with service(client, server, "lsarpc", lsat.MSRPC_UUID_LSAT) as lsa:
        policy = lsad.hLsarOpenPolicy2(lsa, lsat.POLICY_LOOKUP_NAMES)["PolicyHandle"]
        for batch in batches(sids, AT_ONCE):
            names |= _look_up_batch(lsa, policy, batch)
    return names


class _UserAndDomain(NDRCALL):  # type: ignore[misc]
    """The answer to LsarGetUserName. In impacket's own, the domain lacks one of its pointers."""

    structure = (
        ("UserName", PRPC_UNICODE_STRING),
        ("Pointer", ULONG),
        ("DomainName", PRPC_UNICODE_STRING),
    )


def own_sid(client: Client, server: str) -> str:
    """Give the SID of the account that the server takes us for. This raises `OSError`."""
    with service(client, server, "lsarpc", lsat.MSRPC_UUID_LSAT) as lsa:
        lsa.call(lsat.LsarGetUserName.opnum, ASK_FOR_USER_AND_DOMAIN)
        us = _UserAndDomain(lsa.recv())
        policy = lsad.hLsarOpenPolicy2(lsa, lsat.POLICY_LOOKUP_NAMES)["PolicyHandle"]
        answer = lsat.hLsarLookupNames(lsa, policy, [f"{us['DomainName']}\\{us['UserName']}"])
    domain = answer["ReferencedDomains"]["Domains"][0]["Sid"].formatCanonical()
    return f"{domain}-{answer['TranslatedSids']['Sids'][0]['RelativeId']}"


def _look_up_batch(lsa: Any, policy: Any, sids: list[str]) -> Names:
    try:
        answer = lsat.hLsarLookupSids(lsa, policy, sids)
    except DCERPCException as error:
        status, half = error.get_error_code(), len(sids) // 2
        if status == INVALID_SID and half:  # one SID that a domain controller dislikes fails all
            first, second = sids[:half], sids[half:]
            return _look_up_batch(lsa, policy, first) | _look_up_batch(lsa, policy, second)
        if status in (INVALID_SID, NONE_MAPPED):
            return {}
        answer = _partial_answer(error, SOME_NOT_MAPPED)
    names = {}
    for sid, found in zip(sids, answer["TranslatedNames"]["Names"], strict=True):
        if found["Use"] in (USER, GROUP, ALIAS, WELL_KNOWN, COMPUTER):
            domain = answer["ReferencedDomains"]["Domains"][found["DomainIndex"]]["Name"]
            names[sid] = "\\".join(filter(None, [domain, found["Name"]])), found["Use"]
    return names


def read_directory(client: Client, server: str, sids: Collection[str]) -> Directory:
    """Give the server's users and these groups. What it refuses to tell is left unknown."""
    directory = Directory(dict(ALL_USERS), {SOME_DOMAIN})
    with suppress(RefusedError), ExitStack() as stack:
        joined = _joined_domains(client, server)
        sam = _Sam(None)
        with suppress(RefusedError):
            sam = _Sam(stack.enter_context(service(client, server, "samr", samr.MSRPC_UUID_SAMR)))
        accounts = directory.accounts
        accounts |= sam.users
        waiting = {*sids, UNIX_ROOT} - accounts.keys()
        while waiting:
            names = look_up(client, server, waiting)
            found = {sid: _account(sid, names, sam, is_standalone=not joined) for sid in waiting}
            accounts |= found
            waiting = {sid for it in found.values() for sid in it.members or ()} - accounts.keys()
        for root in accounts[UNIX_ROOT].members or ():  # Samba lets them read everything
            accounts[root] = accounts[root]._replace(kind=AccountKind.SUPERUSER)
        if accounts[UNIX_ROOT].members is None and UNIX_ROOT not in sids:
            del accounts[UNIX_ROOT]
        named = (
            sid for sid, it in accounts.items() if it.kind in (AccountKind.USER, AccountKind.GROUP)
        )
        domains = joined | {domain_of(sid) for sid in named if sid.startswith(DOMAIN)}
        directory.unlisted = (domains | {sam.domain}) - ({sam.domain} if sam.users else set())
    return directory


def _joined_domains(client: Client, server: str) -> set[str]:
    """Give the SID of the domain that the server belongs to, if there is one."""
    with service(client, server, "lsarpc", lsat.MSRPC_UUID_LSAT) as lsa:
        policy = lsad.hLsarOpenPolicy2(lsa, lsad.POLICY_VIEW_LOCAL_INFORMATION)["PolicyHandle"]
        asked = lsad.POLICY_INFORMATION_CLASS.PolicyPrimaryDomainInformation
        answer = lsad.hLsarQueryInformationPolicy(lsa, policy, asked)["PolicyInformation"]
    sid = answer["PolicyPrimaryDomainInfo"]["Sid"]
    return set() if isinstance(sid, bytes) else {sid.formatCanonical()}  # a null pointer is b""


def _account(sid: str, names: Names, sam: "_Sam", is_standalone: bool) -> Account:
    name, use = names.get(sid, (sid, None))
    if use is None:
        is_ours = domain_of(sid) in (sam.domain, UNIX_USER)
        is_deleted = is_ours or (is_standalone and sid.startswith(DOMAIN))
        return Account(name, AccountKind.DISABLED if is_deleted else AccountKind.UNKNOWN)
    if domain_of(sid) == UNIX_USER:
        return Account(name, AccountKind.USER, sam.users_named(name.rpartition("\\")[2]))
    if use in (USER, COMPUTER):
        return Account(name, AccountKind.COMPUTER if name.endswith("$") else AccountKind.USER)
    return Account(name, AccountKind.GROUP, () if sid in OTHER_LOGONS else sam.members(sid, use))


class _Sam:
    """The server's own accounts, which on a domain controller are the domain's."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._domains: dict[str, Any] = {}  # handles by SID
        self.domain = SOME_DOMAIN
        self.users: dict[str, Account] = {}
        with suppress(DCERPCException):  # since 2016, Windows tells only administrators
            if connection:
                self._open_domains()

    def users_named(self, name: str) -> list[str] | None:
        if not self.users:
            return None
        ending = f"\\{name}".casefold()
        return [sid for sid, user in self.users.items() if user.name.casefold().endswith(ending)]

    def members(self, sid: str, use: int) -> list[str] | None:
        domain, _, rid = sid.rpartition("-")
        if not (handle := self._domains.get(domain)):
            return None
        try:
            if use == ALIAS:
                return self._alias_members(handle, int(rid))
            return self._group_members(handle, int(rid))
        except DCERPCException as error:  # Samba names built-in groups that it does not have
            return [] if error.get_error_code() in (NO_SUCH_ALIAS, NO_SUCH_GROUP) else None

    def _open_domains(self) -> None:
        sam = self._connection
        server = samr.hSamrConnect(sam)["ServerHandle"]
        for each in samr.hSamrEnumerateDomainsInSamServer(sam, server)["Buffer"]["Buffer"]:
            id_ = samr.hSamrLookupDomainInSamServer(sam, server, each["Name"])["DomainId"]
            handle = samr.hSamrOpenDomain(sam, server, domainId=id_)["DomainHandle"]
            self._domains[sid := id_.formatCanonical()] = handle
            if sid != BUILTIN:
                self.users, self.domain = self._users(handle, sid, each["Name"]), sid

    def _users(self, handle: Any, domain: str, domain_name: str) -> dict[str, Account]:
        disabled = dict(self._list(handle, samr.USER_ACCOUNT_DISABLED))
        return {
            f"{domain}-{rid}": Account(
                f"{domain_name}\\{name}",
                AccountKind.DISABLED if rid in disabled else AccountKind.USER,
            )
            for rid, name in self._list(handle, samr.USER_NORMAL_ACCOUNT)
        }

    def _list(self, domain: Any, flag: int) -> Iterator[tuple[int, str]]:
        start, has_more = 0, True
        while has_more:
            try:
                answer = samr.hSamrEnumerateUsersInDomain(self._connection, domain, flag, start)
                has_more = False
            except DCERPCException as error:
                answer = _partial_answer(error, MORE_ENTRIES)
            if not answer["CountReturned"]:
                return
            yield from ((user["RelativeId"], user["Name"]) for user in answer["Buffer"]["Buffer"])
            start = answer["EnumerationContext"]

    def _alias_members(self, domain: Any, rid: int) -> list[str]:
        alias = samr.hSamrOpenAlias(self._connection, domain, aliasId=rid)["AliasHandle"]
        members = samr.hSamrGetMembersInAlias(self._connection, alias)["Members"]["Sids"]
        samr.hSamrCloseHandle(self._connection, alias)
        return [each["SidPointer"].formatCanonical() for each in members]

    def _group_members(self, domain: Any, rid: int) -> list[str]:
        group = samr.hSamrOpenGroup(self._connection, domain, groupId=rid)["GroupHandle"]
        rids = samr.hSamrGetMembersInGroup(self._connection, group)["Members"]["Members"]
        samr.hSamrCloseHandle(self._connection, group)
        members = [f"{self.domain}-{each['Data']}" for each in rids]
        if rid == DOMAIN_USERS:  # Samba leaves out those who are in it by default
            others = self.users.keys() - members
            members += (sid for sid in sorted(others) if rid in self._groups_of(domain, sid))
        return members

    def _groups_of(self, domain: Any, sid: str) -> list[int]:
        rid = int(sid.rpartition("-")[2])
        user = samr.hSamrOpenUser(self._connection, domain, userId=rid)["UserHandle"]
        groups = samr.hSamrGetGroupsForUser(self._connection, user)["Groups"]["Groups"]
        samr.hSamrCloseHandle(self._connection, user)
        return [each["RelativeId"] for each in groups]


def _partial_answer(error: Any, expected_status: int) -> Any:
    """impacket raises for any status but success, even one that comes with an answer."""
    if error.get_error_code() != expected_status or not error.get_packet():
        raise error
    return error.get_packet()
