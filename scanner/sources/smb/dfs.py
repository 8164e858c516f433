"""Reads where a DFS link leads, and decides which of those servers may be contacted."""

import errno
import struct
import time
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from scanner.errors import UsageError
from scanner.sources.smb.handshake import host_of
from scanner.sources.smb.messages import (
    IOCTL_LAYOUT,
    Reply,
    Request,
    control,
    decode,
    encode,
    unpack,
)
from scanner.sources.smb.spelling import parts_of, server_of, tidy_url
from scanner.sources.smb.status import malformed

_GET_REFERRALS, _VERSION = 0x6_0194, 3
SHORTEST_SECONDS = 60  # for which a referral is kept


class Referral(NamedTuple):
    link: str
    targets: list[str]  # the nearest first
    expires: float  # by `time.monotonic`


def dfs_path(url: str) -> str:
    server, share, path = parts_of(url)
    return f"{host_of(server)}/{share}/{path}".rstrip("/").replace("/", "\\")


def ask_referral(url: str) -> Request:
    return control(_GET_REFERRALS, struct.pack("<H", _VERSION) + encode(f"\\{dfs_path(url)}\0"))


def referral_in(reply: Reply, url: str) -> Referral:
    """Unpack the answer to `ask_referral`, as in [MS-DFSC]."""
    data = reply.data(IOCTL_LAYOUT)
    (consumed, count), offset = unpack("<HH", data), 8
    steps = decode(encode(f"\\{dfs_path(url)}")[:consumed]).rstrip("\\").count("\\")
    targets, seconds = [], 0
    for _ in range(count):
        size, seconds, target_at = unpack("<2xH4xI4xH", data, offset)
        target = decode(data[offset + target_at :]).partition("\0")[0].replace("\\", "/")
        try:
            targets.append(tidy_url(f"smb://{target.lstrip('/')}")[0])
        except UsageError:
            raise malformed() from None
        offset += size
    if steps < 2 or not targets:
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
            yield tidy_url(f"smb://{host}:{port or 445}{rest}")[0]
