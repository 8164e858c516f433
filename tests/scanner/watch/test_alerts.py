import json
import socket
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scanner import UsageError, load_settings
from scanner.settings import Alerts
from scanner.watch.destinations import destinations
from tests.scanner.drives import write
from tests.scanner.samples import HIGH
from tests.scanner.watch.daemons import DEADLINE_SECONDS, until


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.status
        self.server.requests.append((status, self.path, self.headers["Authorization"], body))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.status, server.requests = 200, []
        server.url = f"http://127.0.0.1:{server.server_port}/hook?token=s3cret"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def test_a_webhook_that_is_down_gets_every_alert_later_even_after_a_restart(
    start, drive, webhook, ask, settings
):
    more = f"[alerts]\nwebhook = '{webhook.url}'\nauthorization = 'Bearer s3cret'"
    webhook.status = 503
    daemon = start(more=more).caught_up()
    write(drive, {"a.txt": HIGH})
    until(daemon.events, [("summary", ""), ("flagged", "a.txt")])  # the file is not held up
    until(lambda: "status 503" in ask("status")[1])
    daemon.stop()
    assert "s3cret" not in daemon.log()
    assert b"s3cret" not in settings.db.read_bytes()

    refused = len(webhook.requests)
    daemon = start(more=more)
    until(lambda: len(webhook.requests) > refused)
    webhook.status = 200
    expected = [(200, "/hook?token=s3cret", "Bearer s3cret", alert) for alert in daemon.alerts()]
    until(lambda: [request for request in webhook.requests if request[0] == 200], expected)
    assert len(expected) == 2


def test_a_redirect_is_no_delivery(webhook):
    webhook.status = 302
    with pytest.raises(OSError, match="status 302"):
        destinations(Alerts(webhook=webhook.url))["webhook"]("{}")
    assert len(webhook.requests) == 1


@pytest.mark.parametrize("scheme", ["udp", "tcp", "unix"])
def test_syslog_gets_a_line_for_each_alert(scheme, tmp_path_factory):
    if scheme == "unix" and not hasattr(socket, "AF_UNIX"):
        pytest.skip("needs Unix sockets")
    family = socket.AF_UNIX if scheme == "unix" else socket.AF_INET
    kind = socket.SOCK_STREAM if scheme == "tcp" else socket.SOCK_DGRAM
    with closing(socket.socket(family, kind)) as server:
        server.settimeout(DEADLINE_SECONDS)
        if scheme == "unix":
            server.bind(address := str(tmp_path_factory.mktemp("s") / "log"))
        else:
            server.bind(("127.0.0.1", 0))
            address = f"{scheme}://127.0.0.1:{server.getsockname()[1]}"
        if scheme == "tcp":
            server.listen()
        destinations(Alerts(syslog=address))["syslog"]('{"path": "100%s"}')
        with closing(server.accept()[0] if scheme == "tcp" else server) as reader:
            assert reader.recv(1000) == b'<28>drivesift: {"path": "100%s"}\n'


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets")
def test_a_syslog_that_is_not_there_is_no_delivery(tmp_path):
    with pytest.raises(OSError):
        destinations(Alerts(syslog=str(tmp_path / "none")))["syslog"]("{}")


@pytest.mark.parametrize(
    "line",
    [
        "webhook = 'ftp://s3cret.invalid'",
        "webhook = 'https://me:s3cret@hooks.invalid'",
        "webhook = 'https://hooks.invalid:s3cret'",
        "webhook = 'https://hooks.invalid/a s3cret'",
        'authorization = "s3cret\\r\\nHost: other"',
        "syslog = 's3cret.invalid'",
        "web_hook = 's3cret'",
    ],
)
def test_a_bad_destination_is_named_and_not_quoted(tmp_path, line):
    (tmp_path / "settings.toml").write_text(f"[alerts]\n{line}")
    with pytest.raises(UsageError, match=f"alerts.{line.split()[0]}: ") as error:
        load_settings(tmp_path / "settings.toml")
    assert "s3cret" not in str(error.value)
