"""The ways to send an alert. Each raises if it cannot tell that the alert was taken."""

import logging
import os
import socket
import stat
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from logging.handlers import SysLogHandler
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from dbs.private_files import open_private
from scanner.settings import Alerts

TIMEOUT_SECONDS = 10
STANDARD_OUTPUT = 1

Send = Callable[[str], None]


def destinations(alerts: Alerts) -> dict[str, Send]:
    chosen: dict[str, Send] = {"file": partial(_append, alerts.file) if alerts.file else _print}
    if alerts.syslog:
        chosen["syslog"] = partial(_log, alerts.syslog)
    if alerts.webhook:
        chosen["webhook"] = partial(_post, alerts.webhook, alerts.authorization)
    return chosen


def _print(message: str) -> None:
    # Not through `sys.stdout`: while that is blocked, no worker can be forked.
    _write_line(STANDARD_OUTPUT, message)


def _append(path: Path, message: str) -> None:
    """Opened anew each time, so the file can be rotated."""
    file = open_private(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    try:
        before = os.fstat(file)
        if not stat.S_ISREG(before.st_mode):
            _write_line(file, message)
            return
        try:
            _write_line(file, message)
            os.fsync(file)
        except OSError:
            os.ftruncate(file, before.st_size)  # a full disk must not leave half a line
            raise
    finally:
        os.close(file)


def _write_line(file: int, message: str) -> None:
    rest = f"{message}\n".encode()
    while rest:
        rest = rest[os.write(file, rest) :]


class _Syslog(SysLogHandler):
    ident = "drivesift: "
    append_nul = False

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        raise  # where the library would only print it


def _log(address: str, message: str) -> None:
    url = urlsplit(address)
    place = (url.hostname, url.port or 514) if url.hostname else address
    kind = socket.SOCK_STREAM if url.scheme == "tcp" else None
    with closing(_Syslog(place, SysLogHandler.LOG_DAEMON, kind)) as syslog:
        syslog.emit(logging.makeLogRecord({"msg": f"{message}\n", "levelname": "WARNING"}))


def _post(webhook: SecretStr, authorization: SecretStr | None, message: str) -> None:
    """Straight to that address: no proxy, and no redirect, which would drop the body."""
    url = urlsplit(webhook.get_secret_value())
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    headers = {"Content-Type": "application/json"}
    if authorization:
        headers["Authorization"] = authorization.get_secret_value()
    try:
        with closing(connect(url.netloc, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("POST", target, message.encode(), headers)
            status = connection.getresponse().status
    except HTTPException:
        raise OSError("it gave no HTTP answer") from None
    if not 200 <= status < 300:
        raise OSError(f"it answered with status {status}")
