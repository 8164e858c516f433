"""Who gets an answer from the app, and what it answers to bad input."""

import json
import socket
from functools import partial
from urllib.parse import quote, urlsplit

import psutil
import pytest

from tests.indexes import plain_sql
from tests.scanner.drives import write
from tests.scanner.review.serving import AUTHOR
from tests.scanner.samples import CARD, HIGH

SCREENS = [
    "",
    "queue",
    "decisions",
    "trend",
    "sample",
    "overdue",
    "download/files.csv",
    "static/review.js",
    "nothing",
]


def test_without_the_token_nothing_is_told(app):
    file = quote(str(app.drive / "sales/order.txt"))
    screens = [*SCREENS, f"file?path={file}", f"context?path={file}"]
    targets = ["/", "/?token=", "/?token=%C3%A9", "/queue", *(app.path + each for each in screens)]
    answers = [
        app.send(method, target, Origin=app.origin, **cookie)
        for target in targets
        for method in ("GET", "POST")
        for cookie in ({}, {"Cookie": "drivesift=guess"})
    ]
    assert {answer.status for answer in answers} == {403}
    assert len({answer.text for answer in answers}) == 1
    assert not any("Location" in each.headers or "Set-Cookie" in each.headers for each in answers)


def test_a_link_works_once_and_leaves_no_token_behind(app):
    token = urlsplit(app.first_link).query.removeprefix("token=")
    assert app.entry.status == 303
    assert token not in repr([app.entry, app.get("")])
    flags = set(app.entry.headers["Set-Cookie"].split("; ")[1:])
    assert flags == {"HttpOnly", "SameSite=Strict", f"Path={app.path.rstrip('/')}"}
    assert app.send("GET", f"/?token={token}").status == 403


@pytest.mark.parametrize("host", ["example.org", "example.org:{}", "127.0.0.1", "127.0.0.1:{}0"])
def test_another_host_name_is_refused(app, host):
    host = host.format(app.address.port)
    assert app.send("GET", app.path, Cookie=app.cookie, Host=host).status == 403


@pytest.mark.parametrize("origin", [None, "null", "http://example.org", "http://127.0.0.1:1"])
def test_only_the_apps_own_pages_can_decide(app, origin):
    form = f"decision=confirmed&path={quote(str(app.drive / 'hr/lease.txt'))}"
    headers = {"Cookie": app.cookie} | ({"Origin": origin} if origin else {})
    assert app.send("POST", f"{app.path}decide", form, **headers).status == 403
    assert app.index.query("SELECT * FROM documents WHERE state != 'open'") == []


def test_it_listens_only_on_the_loopback_address(app):
    connections = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}


def test_no_answer_may_be_kept_or_framed_or_run_foreign_code(app):
    for answer in [app.send("GET", "/"), app.entry, *map(app.get, SCREENS)]:
        assert answer.headers["Cache-Control"] == "no-store"
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_values_leave_the_server_only_when_asked_for_and_logged(app):
    path = app.drive / "sales/reminder.txt"
    reveals = f"SELECT author FROM reveals WHERE path = '{path}'"
    masked = app.get("context", path=path, reveal=1).text + app.get("file", path=path).text
    assert "6467" in masked
    assert not any(value in masked for value in ("Helen", "Marsh", CARD[:9]))
    assert app.index.query(reveals) == []
    assert CARD in app.post("context", path=path).text
    assert app.index.query(reveals) == [{"author": AUTHOR}]
    stored = b"".join(file.read_bytes() for file in app.drive.parent.glob("index.db*"))
    assert CARD.encode() not in stored


def test_only_indexed_files_are_previewed(app, tmp_path):
    write(tmp_path, {"outside.txt": HIGH})
    write(app.drive, {"new.txt": HIGH})
    (app.drive / "pump.txt").rename(tmp_path / "pump.txt")
    (app.drive / "pump.txt").symlink_to(tmp_path / "outside.txt")
    try:
        paths = [tmp_path / "outside.txt", f"{app.drive}/../key", app.drive / "new.txt", app.drive]
        assert {app.post("context", path=path).status for path in paths} == {400}
        replaced = app.post("context", path=app.drive / "pump.txt").text
    finally:
        (tmp_path / "pump.txt").replace(app.drive / "pump.txt")
        (app.drive / "new.txt").unlink()
    assert "a link, which is not followed" in replaced
    assert CARD not in replaced


def test_the_app_outlives_the_processes_that_read_for_it(app):
    path = app.drive / "sales/order.txt"
    assert "6467" in app.get("context", path=path).text
    children = psutil.Process(app.process.pid).children()
    workers = [each for each in children if "spawn_main" in " ".join(each.cmdline())]
    assert workers
    for worker in workers:
        worker.kill()
    assert app.get("context", path=path).status == 200
    assert "6467" in app.get("context", path=path).text


@pytest.mark.parametrize(
    ("screen", "query", "told"),
    [
        ("queue", {"level": "worst"}, "There is no level worst"),
        ("queue", {"older_than": "old"}, "An age is a number of years"),
        ("queue", {"older_than": "nan"}, "An age is a number of years"),
        ("queue", {"folder": "nowhere"}, "The index has no file at or below"),
        ("queue", {"owner": "a\0b"}, "NUL"),
        ("file", {"path": "nothing.txt"}, "The index has no file"),
        ("file", {}, "cannot be done"),
        ("download/files.csv", {"state": "done"}, "There is no state done"),
    ],
)
def test_a_wrong_address_is_explained(app, screen, query, told):
    answer = app.get(screen, **query)
    assert (answer.status, told in answer.text) == (400, True)


def test_a_wrong_decision_is_explained_and_changes_nothing(app):
    path = quote(str(app.drive / "hr/lease.txt"))
    for form, told in [
        ({"decision": "confirmed"}, "Tick at least one file"),
        ({"decision": "approved", "path": path, "until": "2001-01-01"}, "has already run out"),
        ({"decision": "assigned", "path": path, "assignee": " "}, "needs the person"),
    ]:
        answer = app.post("decide", form)
        assert (answer.status, told in answer.text) == (400, True)
    assert app.post(f"undo/{10**30}").status == 400
    assert app.get("queue", page=10**30).status == 303
    assert app.index.query("SELECT * FROM documents WHERE state != 'open'") == []


def test_after_a_decision_it_never_leads_to_another_site(app):
    form = {"decision": "confirmed", "path": quote(str(app.drive / "hr/lease.txt"))}
    answer = app.post("decide", form, back="http://example.org/")
    assert answer.headers["Location"] == f"{app.path}queue"


def test_the_overview_tells_of_what_a_scan_has_left_out(app):
    [(unread, finished)] = plain_sql(app.index.settings.db, "SELECT unread, finished FROM _audits")
    update = partial(
        plain_sql, app.index.settings.db, "UPDATE _audits SET unread = ?, finished = ?"
    )
    outage = {"outages": {str(app.drive / "hr/old"): "it does not answer"}}
    update(json.dumps(json.loads(unread) | outage), None)
    whole, elsewhere = app.get("").text, app.get("", folder="sales").text
    update(unread, finished)
    assert "has not finished" in whole
    assert ("does not answer" in whole, "does not answer" in elsewhere) == (True, False)
    assert "may be missing" not in app.get("").text


def test_it_does_not_start_without_an_index_or_on_a_taken_port(ask, drive, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    status, told = ask("review")
    assert (status, "no index at" in told) == (2, True)
    assert ask("scan", drive)[0] == 0
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, told = ask("review", "--port", taken.getsockname()[1])
    assert (status, "cannot use port" in told) == (2, True)
