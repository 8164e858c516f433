"""Checks on where alerts are to go. No message quotes the value, which may be a secret."""

import re
from urllib.parse import urlsplit

from pydantic import SecretStr


def syslog_address(address: str) -> str:
    if not (address.startswith("/") or _is_url(address, "udp", "tcp")):
        raise ValueError("must be a socket's absolute path, udp://HOST:PORT or tcp://HOST:PORT")
    return address


def webhook_address(address: SecretStr) -> SecretStr:
    if not _is_url(address.get_secret_value(), "http", "https"):
        raise ValueError("must be an http or https URL in ASCII, with no user name or password")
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
