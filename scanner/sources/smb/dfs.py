"""Reads where a DFS link leads, and decides which of those servers may be contacted."""

import errno
import time
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from smbprotocol.dfs import DFSReferralRequest, DFSReferralResponse
from smbprotocol.ioctl import CtlCode

from scanner.sources.smb.messages import IOCTL_LAYOUT, Reply, Request, control, decode, encode
from scanner.sources.smb.status import malformed
from scanner.sources.smb.url_spelling import PORT, host_of, parts_of, server_of, tidy_url

SHORTEST_SECONDS = 60  # for which a referral is kept


class Referral(NamedTuple):
    link: str
    targets: list[str]  # the nearest first
    expires: float  # by `time.monotonic`


def dfs_path(url: str) -> str:
    server, share, path = parts_of(url)
    return f"{host_of(server)}/{share}/{path}".rstrip("/").replace("/", "\\")


def ask_referral(url: str) -> Request:
    question = DFSReferralRequest()
    question["request_file_name"] = f"\\{dfs_path(url)}"
    return control(CtlCode.FSCTL_DFS_GET_REFERRALS, question.pack())


def referral_in(reply: Reply, url: str) -> Referral:
    """Unpack the answer to `ask_referral`."""
    data, answer = reply.data(IOCTL_LAYOUT), DFSReferralResponse()
    try:
        answer.unpack(data)
        entries = answer["referral_entries"].get_value()
        paths = (each.network_address.replace("\\", "/").lstrip("/") for each in entries)
        targets = [tidy_url(f"smb://{path}")[0] for path in paths]
        seconds = entries[0]["time_to_live"].get_value()
    except Exception:  # the library's parsers raise errors of any class
        raise malformed() from None
    consumed = encode(f"\\{dfs_path(url)}")[: answer["path_consumed"].get_value()]
    if (steps := decode(consumed).rstrip("\\").count("\\")) < 2:
        raise malformed()
    link = "/".join(url.split("/")[: 2 + steps])
    return Referral(link, targets, time.monotonic() + max(seconds, SHORTEST_SECONDS))


def allowed_targets(referral: Referral, named: Collection[str], hosts: Sequence[str]) -> list[str]:
    """Give the targets on a server that the user named or allowed, each with that server's port."""
    servers = [server_of(referral.link), *named]
    if allowed := [url for target in referral.targets for url in _ways_to(target, servers, hosts)]:
        return allowed
    others = " or ".join(dict.fromkeys(map(host_of, referral.targets)))
    raise PermissionError(errno.EACCES, f"it is a DFS link to {others}, which is not in dfs_hosts")


def _ways_to(target: str, servers: Sequence[str], hosts: Sequence[str]) -> Iterator[str]:
    """A link names no port, and one that does is not believed."""
    host, rest = host_of(target), target.removeprefix(server_of(target))
    yield from (server + rest for server in servers if host_of(server) == host)
    for pattern, _, port in (each.lower().partition(":") for each in hosts):
        if fnmatchcase(host, pattern):
            yield tidy_url(f"smb://{host}:{port or PORT}{rest}")[0]
