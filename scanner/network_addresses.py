"""Validates the network addresses in the settings: the cluster, syslog, webhook, S3 and LDAP.

No name is looked up, and no message quotes a value, since it may be a secret.
"""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic import SecretStr

SCHEDULER = re.compile(
    r"(?P<scheme>tcp|tls)://(?P<host>[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})"
)
LAST_PORT = 65_535
NEEDS_TLS = "workers are sent the key, so any address but loopback must be tls://HOST:PORT"


def scheduler_address(given: str) -> str:
    """Complete a Dask scheduler's address, and refuse one that the key must not be sent to.

    >>> scheduler_address("localhost:8786")
    'tcp://localhost:8786'
    """
    address = given if "://" in given else f"tcp://{given}"
    parts = SCHEDULER.fullmatch(address)
    if not (parts and 0 < int(parts["port"]) <= LAST_PORT):
        raise ValueError("must be tls://HOST:PORT, or tcp://HOST:PORT on loopback")
    if not is_private(address):
        raise ValueError(NEEDS_TLS)
    return address


def is_private(address: str) -> bool:
    """Tell whether traffic to an address is encrypted or stays on this machine.

    >>> is_private("tls://192.0.2.7:8786"), is_private("tcp://192.0.2.7:8786")
    (True, False)
    """
    parts = SCHEDULER.fullmatch(address)
    return bool(parts and (parts["scheme"] == "tls" or _is_loopback(parts["host"])))


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def syslog_address(address: str) -> str:
    if not (address.startswith("/") or _is_url(address, "udp", "tcp")):
        raise ValueError("must be a socket's absolute path, udp://HOST:PORT or tcp://HOST:PORT")
    return address


def ldap_address(address: str) -> str:
    if not _is_url(address, "ldap", "ldaps") or urlsplit(address).path.strip("/"):
        raise ValueError("must be ldaps://HOST or ldap://HOST, with no user name or password")
    return address.rstrip("/")


def web_address(address: str) -> str:
    if not _is_url(address, "http", "https"):
        raise ValueError("must be an http or https URL in ASCII, with no user name or password")
    return address


def webhook_address(address: SecretStr) -> SecretStr:
    web_address(address.get_secret_value())
    return address


def header_value(value: SecretStr) -> SecretStr:
    if not re.fullmatch("[ -~]+", value.get_secret_value()):
        raise ValueError("must be one line of ASCII")
    return value


def _is_url(text: str, *schemes: str) -> bool:
    try:
        url = urlsplit(text)
        has_host = bool((url.hostname or "").encode("idna")) and url.port != 0
    except ValueError:  # whose message may quote a secret
        return False
    is_plain = re.fullmatch("[!-~]+", text) and "@" not in url.netloc
    return bool(url.scheme in schemes and has_host and is_plain)
