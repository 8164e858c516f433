"""Reads the users and groups of an Active Directory domain, which a file server cannot list."""

import logging
import ssl
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import ldap3
from ldap3.core.exceptions import LDAPException, LDAPInvalidCredentialsResult

from dbs.index.records import AccountKind
from scanner.errors import UsageError
from scanner.settings import Settings
from scanner.sources.access.descriptors import DOMAIN, domain_of, sid_at
from scanner.sources.access.directory import Account, Directory
from scanner.sources.credentials import Credentials, ask_credentials, stored_credentials

TIMEOUT_SECONDS, PAGE = 30, 500
DISABLED, NORMAL_ACCOUNT = 0x2, 0x200  # in userAccountControl
SECURITY_GROUP = 0x8000_0000  # in groupType; a mailing list admits nobody
ATTRIBUTES = [
    "objectSid", "sAMAccountName", "userAccountControl", "primaryGroupID", "groupType", "member",
    "sIDHistory",
]  # fmt: skip
UNTRUSTED = "its certificate is for another name, or from an authority that ldap_ca must name"

Entries = Mapping[str, Mapping[str, Sequence[bytes]]]  # attributes, by distinguished name

log = logging.getLogger(__name__)


class Ldap:
    """The domain controller that the settings name. The password travels only inside TLS."""

    def __init__(self, url: str, settings: Settings) -> None:
        """Log on once, so that a wrong password stops a scan before it starts."""
        self._url, self._authority = url, settings.access.ldap_ca
        self._login: Credentials | None = stored_credentials(url, settings.credentials)
        self._login = self._login or ask_credentials(url)
        if not self._login:
            raise UsageError(f"no user and password for {url}: put them in {settings.credentials}")
        try:
            with self._connection():
                pass
        except LDAPInvalidCredentialsResult:
            raise UsageError(f"cannot log on to {url}: the user or password is wrong") from None
        except (LDAPException, OSError) as error:
            why = UNTRUSTED if "certificate" in str(error) else error  # ldap3 keeps no other sign
            raise UsageError(f"cannot log on to {url}: {why}") from None

    def complete(self, directory: Directory) -> None:
        """Add the domain's accounts to a server's. If that fails now, they stay unknown."""
        try:
            if self._login:
                with self._connection() as connection:
                    add_domain(directory, _read_domain(connection))
        except (LDAPException, OSError) as error:
            log.warning("cannot read the groups of %s, so they are unknown: %s", self._url, error)
            if isinstance(error, LDAPInvalidCredentialsResult):  # more tries would lock the account
                self._login = None

    @contextmanager
    def _connection(self) -> Iterator[ldap3.Connection]:
        assert self._login
        tls = ldap3.Tls(validate=ssl.CERT_REQUIRED, ca_certs_file=self._authority)
        server = ldap3.Server(
            self._url, tls=tls, get_info=ldap3.DSA, connect_timeout=TIMEOUT_SECONDS
        )
        connection = ldap3.Connection(
            server,
            self._login.user,
            self._login.password.get_secret_value().encode(),
            auto_bind=ldap3.AUTO_BIND_NO_TLS if server.ssl else ldap3.AUTO_BIND_TLS_BEFORE_BIND,
            auto_referrals=False,  # they lead to hosts that the user has not named
            read_only=True,
            raise_exceptions=True,
            receive_timeout=TIMEOUT_SECONDS,
        )
        try:
            yield connection
        finally:
            connection.unbind()


def _read_domain(connection: ldap3.Connection) -> dict[str, Account]:
    def search(base: str, query: str, attributes: list[str]) -> Entries:
        rows = connection.extend.standard.paged_search(
            base, query, attributes=attributes, paged_size=PAGE
        )
        return {row["dn"]: row["raw_attributes"] for row in rows if "dn" in row}

    try:
        [base] = connection.server.info.other["defaultNamingContext"]
        [configuration] = connection.server.info.other["configurationNamingContext"]
        is_this_domain = f"(nCName={ldap3.utils.conv.escape_filter_chars(base)})"
        [partition] = search(
            f"CN=Partitions,{configuration}", is_this_domain, ["nETBIOSName"]
        ).values()
    except (AttributeError, KeyError, ValueError):
        raise LDAPException("it is no Active Directory") from None
    entries = search(base, "(|(objectSid=*)(objectClass=contact))", ATTRIBUTES)
    return accounts_of(partition["nETBIOSName"][0].decode(), entries)


def accounts_of(domain: str, entries: Entries) -> dict[str, Account]:
    """Turn a domain's entries into accounts. A member from another domain stays unknown."""
    sids = {at: sid_at(it["objectSid"][0]) for at, it in entries.items() if it.get("objectSid")}
    by_primary_group = defaultdict(list)
    for at, sid in sids.items():
        for rid in entries[at].get("primaryGroupID", ()):
            by_primary_group[f"{domain_of(sid)}-{int(rid)}"].append(sid)
    accounts = {}
    for at, sid in sids.items():
        entry = entries[at]
        # The built-in groups here are the domain controller's, and not a file server's.
        if not (sid.startswith(DOMAIN) and entry.get("sAMAccountName")):
            continue
        name = f"{domain}\\{entry['sAMAccountName'][0].decode()}"
        if not entry.get("groupType"):
            account = Account(name, _kind_of_user(entry.get("userAccountControl", ())))
        elif int(entry["groupType"][0]) & SECURITY_GROUP:
            named = (each.decode() for each in entry.get("member", ()))
            members = [sids.get(it, it) for it in named if it in sids or it not in entries]
            account = Account(name, AccountKind.GROUP, members + by_primary_group[sid])
        else:
            account = Account(name, AccountKind.GROUP, ())
        accounts[sid] = account
        for former in entry.get("sIDHistory", ()):  # from before a migration between domains
            accounts[sid_at(former)] = account._replace(members=[sid])
    return accounts


def add_domain(directory: Directory, domain: Mapping[str, Account]) -> None:
    """Complete a server's directory. An account that its domain no longer has was deleted."""
    listed = {domain_of(sid) for sid, account in domain.items() if account.is_user}
    named = (sid for sid, it in directory.accounts.items() if it.kind != AccountKind.DISABLED)
    if not directory.unlisted and listed.isdisjoint(map(domain_of, named)):
        return  # the server has accounts of its own, and no others
    for sid in directory.accounts.keys() - domain.keys():
        if domain_of(sid) in listed:
            directory.accounts[sid] = Account(sid, AccountKind.DISABLED)
    directory.accounts |= domain
    directory.unlisted -= listed


def _kind_of_user(control: Iterable[bytes]) -> AccountKind:
    flags = int(next(iter(control), NORMAL_ACCOUNT))
    if not flags & NORMAL_ACCOUNT:
        return AccountKind.COMPUTER
    return AccountKind.DISABLED if flags & DISABLED else AccountKind.USER
