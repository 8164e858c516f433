"""Which addresses the key may be sent to. No name is looked up, and nothing is connected to."""

import re
from ipaddress import ip_address

ADDRESS = re.compile(r"(?P<scheme>tcp|tls)://(?P<host>[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")
LAST_PORT = 65_535
NEEDS_TLS = "workers are sent the key, so any address but loopback must be tls://HOST:PORT"


def scheduler_address(given: str) -> str:
    """
    >>> scheduler_address("localhost:8786")
    'tcp://localhost:8786'
    """
    address = given if "://" in given else f"tcp://{given}"
    parts = ADDRESS.fullmatch(address)
    if not (parts and 0 < int(parts["port"]) <= LAST_PORT):
        raise ValueError("must be tls://HOST:PORT, or tcp://HOST:PORT on loopback")
    if not is_private(address):
        raise ValueError(NEEDS_TLS)
    return address


def is_private(address: str) -> bool:
    """
    >>> is_private("tls://192.0.2.7:8786"), is_private("tcp://192.0.2.7:8786")
    (True, False)
    """
    parts = ADDRESS.fullmatch(address)
    return bool(parts and (parts["scheme"] == "tls" or _is_loopback(parts["host"])))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
