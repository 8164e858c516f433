import json
import re
import socket
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbs.index.alerts import add_alert
from scanner import UsageError, load_settings
from scanner.alerts.delivery import Sender
from scanner.alerts.senders import destinations
from scanner.alerts.syslog import LONGEST_DATAGRAM, syslog_message
from scanner.database import keyed_index
from scanner.settings import Alerts
from tests.scanner.drives import write
from tests.scanner.samples import HIGH
from tests.scanner.watch.daemons import DEADLINE_SECONDS, until

ALERT = {"id": "61e0", "time": "2026-03-02T09:12:42Z", "event": "flagged"}
# Priority and version, time, host, program, process, message type, structured data, message.
RFC_5424 = re.compile(
    rb"<28>1 2026-03-02T09:12:42Z [!-~]{1,255} drivesift \d+ flagged - (?P<alert>\{[ -~]+\})"
)


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = body.get("status", self.server.status)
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


@pytest.fixture
def outbox(settings, webhook, monkeypatch):
    monkeypatch.setattr("scanner.alerts.delivery.FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr("scanner.alerts.delivery.ALERTS_AT_ONCE", 2)
    with keyed_index(settings, create=True) as (engine, _):
        yield Outbox(engine, webhook)


class Outbox:
    def __init__(self, engine, webhook):
        self._engine, self._webhook = engine, webhook
        self.restart()

    def restart(self):
        send = destinations(Alerts(webhook=self._webhook.url))["webhook"]
        self.sender = Sender(self._engine, ["/share"], "webhook", send)

    def add(self, *names, **fields):
        with self._engine.begin() as connection:
            for name in names:
                add_alert(connection, "/share", {"path": name, **fields})

    def taken(self):
        self.sender.step()
        return [body["path"] for status, _, _, body in self._webhook.requests if status == 200]

    def trouble(self):
        self.sender.step()
        return self.sender.trouble


@pytest.mark.parametrize("status", [400, 413, 422])
def test_an_alert_that_a_webhook_will_not_take_blocks_no_other(outbox, caplog, sql, status):
    outbox.add("a", status=status)
    outbox.add("b", "c")
    until(outbox.taken, ["b", "c"])
    [(name,)] = sql("SELECT id FROM alerts WHERE message LIKE '%status%'")
    until(lambda: (outbox.trouble(), f"but not alert {name}" in caplog.text), (None, True))


@pytest.mark.index_in("sqlite", "postgres")
@pytest.mark.parametrize("status", [400, 401, 404])
def test_what_a_mistyped_webhook_refused_comes_once_it_is_mended(outbox, webhook, status):
    webhook.status = status
    outbox.add(*"abcde")
    told = f"the webhook refused 5 alerts, now set aside: it answered with status {status}"
    until(outbox.trouble, told)
    outbox.sender.finish(time.monotonic() + DEADLINE_SECONDS)
    webhook.status = 200
    outbox.restart()
    until(outbox.taken, list("abcde"))
    until(outbox.trouble, None)


def test_an_alert_that_is_forbidden_stays_a_trouble_and_blocks_no_other(outbox, webhook):
    outbox.add("a", status=403)
    outbox.add("b")
    until(lambda: (outbox.taken(), len(webhook.requests) > 4), (["b"], True))
    assert "refused 1 alert," in outbox.trouble()


@pytest.mark.parametrize("status", [408, 425, 429, 500])
def test_a_transient_status_keeps_the_order(outbox, webhook, status):
    webhook.status = status
    outbox.add("a", "b")
    until(lambda: bool(outbox.trouble()) and len(webhook.requests) > 2)
    assert {body["path"] for *_, body in webhook.requests} == {"a"}
    webhook.status = 200
    until(outbox.taken, ["a", "b"])


def test_a_syslog_that_takes_nothing_blocks_no_other_destination(start, drive, webhook):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as deaf:
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        daemon = start(more=f"[alerts]\nsyslog = '{address}'\nwebhook = '{webhook.url}'")
        daemon.caught_up()
        write(drive, {f"{name}.txt": HIGH for name in "abc"})
        until(lambda: (len(daemon.alerts()), len(webhook.requests)), (4, 4))
        daemon.stop()


@pytest.mark.parametrize("scheme", ["udp", "tcp", "unix", "unix stream"])
def test_syslog_gets_a_message_for_each_alert(scheme, tmp_path_factory):
    is_local, is_stream = scheme.startswith("unix"), scheme in ("tcp", "unix stream")
    if is_local and not hasattr(socket, "AF_UNIX"):
        pytest.skip("needs Unix sockets")
    family = socket.AF_UNIX if is_local else socket.AF_INET
    alert = ALERT | {"path": '/100%s/Nováková\n<0>1 "]\\'}
    with socket.socket(family, socket.SOCK_STREAM if is_stream else socket.SOCK_DGRAM) as server:
        server.settimeout(DEADLINE_SECONDS)
        if is_local:
            server.bind(address := str(tmp_path_factory.mktemp("s") / "log"))
        else:
            server.bind(("127.0.0.1", 0))
            address = f"{scheme}://127.0.0.1:{server.getsockname()[1]}"
        if is_stream:
            server.listen()
        destinations(Alerts(syslog=address))["syslog"](json.dumps(alert))
        with closing(server.accept()[0] if is_stream else server) as reader:
            message, line_feed, rest = reader.recv(1000).partition(b"\n")
    assert (bool(line_feed), rest) == (is_stream, b"")
    assert json.loads(RFC_5424.fullmatch(message)["alert"]) == alert


@given(st.text(min_size=1, max_size=9), st.integers(0, 3_000), st.integers(0, 60))
def test_a_long_alert_is_cut_to_json_that_fits(folder, depth, reasons):
    path = f"/share/{folder * depth}/a.txt"
    alert = ALERT | {"path": path, "text": path, "reasons": ["A card of a person"] * reasons}
    message = syslog_message(json.dumps(alert), LONGEST_DATAGRAM)
    sent = json.loads(RFC_5424.fullmatch(message)["alert"])
    assert len(message) <= LONGEST_DATAGRAM
    assert sent.items() >= ALERT.items()
    assert sent["path"].endswith("/a.txt")
    assert sent.get("truncated", False) == (sent != alert)


@pytest.mark.skipif(not hasattr(socket, "AF_UNIX"), reason="needs Unix sockets")
def test_a_syslog_that_is_not_there_is_no_delivery(tmp_path):
    with pytest.raises(OSError):
        destinations(Alerts(syslog=str(tmp_path / "none")))["syslog"](json.dumps(ALERT))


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
