"""Sends an alert to a file, syslog or a webhook, and raises unless it surely arrived."""

import os
import stat
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from dbs.private_files import open_private
from scanner.alerts.syslog import send_to_syslog
from scanner.settings import Alerts

TIMEOUT_SECONDS = 10
STANDARD_OUTPUT = 1
TRANSIENT_STATUSES = {408, 425, 429}
ADDRESS_STATUSES = {401, 403, 404, 405, 407, 410, 414, 421, 431}  # of a wrong URL or secret

Send = Callable[[str], None]


class AlertRefusedError(OSError):
    """A webhook will not take this alert as things are, so later ones must not wait for it."""

    def __init__(self, status: int) -> None:
        super().__init__(f"it answered with status {status}")
        self.is_about_address = status in ADDRESS_STATUSES


def destinations(alerts: Alerts) -> dict[str, Send]:
    """Return a sending function for each destination in the settings, by its name."""
    chosen: dict[str, Send] = {"file": partial(_append, alerts.file) if alerts.file else _print}
    if alerts.syslog:
        chosen["syslog"] = partial(send_to_syslog, alerts.syslog, TIMEOUT_SECONDS)
    if alerts.webhook:
        chosen["webhook"] = partial(_post, alerts.webhook, alerts.authorization)
    return chosen


def _print(message: str) -> None:
    # Not through `sys.stdout`: while that is blocked, no worker can be forked.
    _write_line(STANDARD_OUTPUT, message)


def _append(path: Path, message: str) -> None:
    """Append a line. The file is opened anew each time, so that it can be rotated."""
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


def _post(webhook: SecretStr, authorization: SecretStr | None, message: str) -> None:
    """Post straight to the URL, with no proxy and no redirect, which would drop the body."""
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
    if 400 <= status < 500 and status not in TRANSIENT_STATUSES:
        raise AlertRefusedError(status)
    if not 200 <= status < 300:
        raise OSError(f"it answered with status {status}")
