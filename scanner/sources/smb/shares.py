"""Asks a server's srvsvc service about its shares."""

from typing import NamedTuple

from impacket.dcerpc.v5 import srvs
from impacket.dcerpc.v5.rpcrt import DCERPCException

from scanner.sources.smb.client import Client
from scanner.sources.smb.rpc import service

WITH_TYPE, WITH_PATH, WITH_DESCRIPTOR = 1, 2, 502  # levels of detail
UNIX_SERVER = 0x800  # in a server's type


class Share(NamedTuple):
    name: str
    type: int  # STYPE_DISKTREE and the like, with the bit for an administrative share
    path: str  # its folder on the server, or "" if this account may not know


def list_shares(client: Client, server_url: str) -> list[Share]:
    """List a server's shares. This raises `OSError` if it will not tell."""
    with service(client, server_url, "srvsvc", srvs.MSRPC_UUID_SRVS) as server:
        try:
            answer = srvs.hNetrShareEnum(server, level := WITH_PATH)
        except DCERPCException:
            answer = srvs.hNetrShareEnum(server, level := WITH_TYPE)
    return [
        Share(
            share[f"shi{level}_netname"].rstrip("\0"),
            share[f"shi{level}_type"],
            (share["shi2_path"] or "").rstrip("\0") if level == WITH_PATH else "",
        )
        for share in answer["InfoStruct"]["ShareInfo"][f"Level{level}"]["Buffer"]
    ]


def share_descriptor(client: Client, server_url: str, share: str) -> bytes:
    """Give a share's security descriptor. It is empty if this account may not see it."""
    with service(client, server_url, "srvsvc", srvs.MSRPC_UUID_SRVS) as server:
        answer = srvs.hNetrShareGetInfo(server, f"{share}\0", WITH_DESCRIPTOR)
    return b"".join(answer["InfoStruct"]["ShareInfo502"]["shi502_security_descriptor"])


def is_unix(client: Client, server_url: str) -> bool:
    with service(client, server_url, "srvsvc", srvs.MSRPC_UUID_SRVS) as server:
        answer = srvs.hNetrServerGetInfo(server, 101)
    return bool(answer["InfoStruct"]["ServerInfo101"]["sv101_type"] & UNIX_SERVER)
