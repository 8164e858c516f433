"""Sends alerts as syslog messages in the form of RFC 5424."""

import errno
import json
import os
import re
import socket
from urllib.parse import urlsplit

PRIORITY = 3 * 8 + 4  # daemon.warning
PORT = 514
NO_VALUE = "-"
# What RFC 5424 asks every receiver to take, and what rsyslog takes by default.
LONGEST_DATAGRAM, LONGEST_LINE = 2_048, 8_000


def send_to_syslog(address: str, timeout: float, alert: str) -> None:
    with _connected(address, timeout) as connection:
        if connection.type == socket.SOCK_DGRAM:
            connection.send(syslog_message(alert, LONGEST_DATAGRAM))
        else:  # RFC 6587 ends a message with a line feed, and JSON has none inside
            connection.sendall(syslog_message(alert, LONGEST_LINE) + b"\n")


def syslog_message(alert: str, longest: int) -> bytes:
    """Build a message of at most `longest` bytes. It is ASCII, so it has no byte order mark."""
    fields = json.loads(alert)
    host, event = _header_field(socket.gethostname(), 255), _header_field(fields["event"], 32)
    header = f"<{PRIORITY}>1 {fields['time']} {host} drivesift {os.getpid()} {event} {NO_VALUE} "
    # A receiver would cut the JSON off in the middle, and a datagram may not be sent at all.
    while len(header) + len(alert) > longest:
        name = max(fields, key=lambda each: len(json.dumps(fields[each])))
        fields |= {name: _shortened(fields[name]), "truncated": True}
        alert = json.dumps(fields)
    return (header + alert).encode("ascii")


def _header_field(text: str, longest: int) -> str:
    return re.sub("[^!-~]", "", text)[:longest] or NO_VALUE


def _shortened(value: object) -> object:
    """Take a quarter out of the middle of a text, or the last item off a list.

    >>> _shortened("/share/hr/pay/2025/a.txt"), _shortened(["a", "b"])
    ('/share/hr…025/a.txt', ['a'])
    """
    if isinstance(value, str):
        kept = len(value) * 3 // 8
        return f"{value[:kept]}…{value[len(value) - kept :]}" if kept else ""
    return value[:-1] if isinstance(value, list) else None


def _connected(address: str, timeout: float) -> socket.socket:
    url = urlsplit(address)
    if url.scheme == "tcp":
        return socket.create_connection((url.hostname, url.port or PORT), timeout)
    if url.scheme == "udp":
        found = socket.getaddrinfo(url.hostname, url.port or PORT, type=socket.SOCK_DGRAM)
        family, kind, _, _, place = found[0]
        return _connect(family, kind, place, timeout)
    if (local := getattr(socket, "AF_UNIX", None)) is None:
        raise OSError("this system has no local syslog socket: give udp://HOST or tcp://HOST")
    try:
        return _connect(local, socket.SOCK_DGRAM, address, timeout)
    except OSError as error:
        if error.errno != errno.EPROTOTYPE:
            raise
    return _connect(local, socket.SOCK_STREAM, address, timeout)


def _connect(
    family: int, kind: int, place: str | tuple[object, ...], timeout: float
) -> socket.socket:
    connection = socket.socket(family, kind)
    try:
        connection.settimeout(timeout)
        connection.connect(place)
    except OSError:
        connection.close()
        raise
    return connection
