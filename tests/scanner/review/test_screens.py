"""A reviewer's jobs, done in a real browser."""

import csv
import json
import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest
from selenium.webdriver import Keys

import scanner
from benchmarks.browser import CHROMIUM, DRIVER, chromium
from tests.scanner.review.office import SCRIPT
from tests.scanner.review.serving import AUTHOR, Screen
from tests.scanner.samples import CARD

pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs Chromium and its driver")

UNNAMED_CONTROLS = """
    return [...document.querySelectorAll("a, button, input:not([type=hidden]), select")]
        .filter(each => !(each.labels?.length || each.matches("[aria-label], [aria-labelledby]")))
        .filter(each => !(each.matches("a, button") && each.textContent.trim()))
        .map(each => each.outerHTML)
"""


@pytest.fixture(scope="module")
def entered(office):
    with chromium() as browser:
        yield Screen(browser, office)


@pytest.fixture
def screen(entered, app):
    """A test must leave no console message, and no request to another place."""
    yield entered
    log = entered.browser.get_log("performance")
    events = [json.loads(each["message"])["message"] for each in log]
    sent = [each["params"] for each in events if each["method"] == "Network.requestWillBeSent"]
    addresses = {each["request"]["url"] for each in sent if each["documentURL"].startswith("http")}
    assert [each for each in addresses if not each.startswith((f"{app.origin}/", "data:"))] == []
    assert entered.browser.get_log("browser") == []


@pytest.fixture
def states(app):
    def decided():
        rows = app.index.query("SELECT path, state FROM documents WHERE state != 'open'")
        return {Path(row["path"]).relative_to(app.drive).as_posix(): row["state"] for row in rows}

    return decided


SALES = ["sales/copies/order.txt", "sales/order.txt", "sales/reminder.txt"]


def test_the_token_is_gone_from_the_address_and_the_history(screen):
    entries = screen.browser.execute_cdp_cmd("Page.getNavigationHistory", {})["entries"]
    assert not any("token" in entry["url"] for entry in entries)
    assert screen.run("return document.cookie") == ""


def test_work_through_the_queue_by_keyboard(screen, app, states):
    screen.open()
    assert screen.texts(".figure") == ["6", "0", "0", "1"]
    with screen.leaving():
        screen.one(".opening a").send_keys(Keys.ENTER)
    assert screen.texts("h1") == ["order.txt"]
    assert screen.texts("blockquote") == ["H••• M••• pays by card number •••6467 Payment card."]
    screen.press("v")
    assert screen.texts("blockquote") == [f"Helen Marsh pays by card number {CARD} Payment card."]
    screen.press("v")
    assert "Helen" not in screen.browser.page_source

    with screen.leaving():
        screen.press("n", "asked finance", Keys.ENTER, "c")
    assert screen.texts(".done span") == ["Confirmed: 3 files."]
    assert states() == dict.fromkeys(SALES, "confirmed")
    assert screen.texts("h1") != ["order.txt"]
    with screen.leaving():
        screen.press("u")
    assert (screen.texts("h1"), states()) == (["order.txt"], {})
    assert "asked finance" in screen.texts("#decided .undone")[0]

    for key in "jjkq":
        with screen.leaving():
            screen.press(key)
        if key == "k":
            assert SCRIPT in screen.texts("h1")[0]
    with screen.leaving():
        screen.press("j", "f")
    assert states() == dict.fromkeys(SALES, "false_alarm")
    with screen.leaving():
        screen.press("j", "s", "Ines", Keys.ENTER)
    with screen.leaving():
        screen.press("a", Keys.ENTER)
    with screen.leaving():
        screen.press("d")
    assert sorted(states().values()) == ["approved", "assigned", *["false_alarm"] * 3, "fixed"]
    assert screen.texts(".empty h2") == ["Nothing is left to review"]

    screen.open("decisions")
    until = app.index.decisions()[1].until
    assert abs(until - date.today() - timedelta(365)).days <= 1
    assert screen.texts("#log tr:not(.undone) b") == [
        "Fixed",
        f"Approved until {until.day} {until:%B %Y}",
        "Assigned to Ines",
        "False alarm",
    ]
    assert screen.texts("#reveals tbody tr")[0].startswith(f"sales/copies/order.txt {AUTHOR}")
    with screen.leaving():
        screen.click("#log button")
    screen.open()
    assert screen.texts(".figure") == ["1", "0", "5", "1"]


def test_filters_live_in_the_address_and_choose_the_download(screen, app):
    screen.open("queue")
    screen.one("[name=kind]").send_keys("Date of birth")
    with screen.leaving():
        screen.one("[name=folder]").send_keys("hr", Keys.ENTER)
    assert screen.browser.current_url.endswith("queue?folder=hr&kind=Date+of+birth")
    assert sorted(screen.texts("#cases tbody a")) == ["lease.txt", "staff.csv"]
    screen.one("[name=older_than]").send_keys("10")
    with screen.leaving():
        screen.click("#filter button")
    assert screen.texts("#cases tbody a") == ["lease.txt"]
    screen.browser.back()
    screen.browser.refresh()
    assert screen.texts("#count") == ["2 files"]

    app.index.decide(app.drive / "hr/staff.csv", "confirmed")
    for filters in ({"folder": "hr"}, {}, {"state": "any"}, {"level": "unread"}):
        screen.open("queue", **filters)
        content = screen.download("[href*='files.csv']").read().decode("utf-8-sig")
        rows = list(csv.DictReader(content.splitlines(keepends=True)))
        assert screen.texts("#count")[0].split()[0] == str(len(rows))


def test_decide_on_ticked_files_and_on_one_of_several_copies(screen, app, states):
    screen.open("queue", folder="hr")
    screen.click("#tick-all")
    assert screen.texts("#ticked") == ["2 files"]
    with screen.leaving():
        screen.click(".decide [value=confirmed]")
    assert states() == {"hr/lease.txt": "confirmed", "hr/staff.csv": "confirmed"}
    assert screen.texts(".empty h2") == ["No file matches these filters"]

    screen.open("file", path=app.drive / "sales/order.txt")
    assert len(screen.texts("#same-cause a")) == 2
    with screen.leaving():
        screen.press("d")
    assert states().keys() & SALES == {"sales/order.txt"}
    with screen.leaving():
        screen.click(".decide [value=open]")
    approval = {"decision": "approved", "until": "2999-01-01", "same_cause": "on"}
    app.post("decide", approval | {"path": quote(str(app.drive / "sales/order.txt"))})
    assert [states().get(name) for name in SALES] == [None, "approved", "approved"]
    app.post(
        "decide", {"decision": "fixed", "everything": "on"}, kind="Payment card", folder="sales"
    )
    assert [states()[name] for name in SALES] == ["fixed", "approved", "approved"]


def test_a_table_is_paged_and_masked_again_on_each_page(screen, app):
    screen.open("file", path=app.drive / "hr/staff.csv")
    assert screen.texts(".rows thead th") == ["Name", "Date of birth", "Remark"]
    screen.click("#reveal")
    assert screen.texts(".rows tbody td")[::2][:2] == ["Helen Marsh", "lamp type XK4471"]
    screen.one("[data-page='2']").send_keys(Keys.ENTER)
    screen.settle()
    assert screen.texts(".rows tbody th")[0] == "B32"
    assert "Helen" not in screen.browser.page_source


def test_names_content_and_notes_stay_text(screen, app, states):
    screen.open("queue", folder="odd")
    with screen.leaving():
        screen.click("#cases tbody a")
    screen.press("v")
    assert screen.texts("blockquote")[0].startswith(f"{SCRIPT} </blockquote> Tom Ashby")
    assert screen.texts("h1")[0].startswith(f'{SCRIPT}"{{{{7}}}}&%41#\\n')
    with screen.leaving():
        screen.press("n", SCRIPT, Keys.ENTER, "s", SCRIPT, Keys.ENTER)
    assert list(states().values()) == ["assigned"]
    assert screen.texts(".done span")[0].startswith(f"Assigned to {SCRIPT}: {SCRIPT}")
    for name, query in [("decisions", {}), ("queue", {"state": "any"})]:
        screen.open(name, **query)
        assert SCRIPT in screen.texts("main")[0]
        assert screen.texts("img") == []


def test_a_file_that_is_gone_or_unread_says_so(screen, app, tmp_path):
    moved = (app.drive / "minutes.txt").rename(tmp_path / "minutes.txt")
    screen.open("file", path=app.drive / "minutes.txt")
    moved.rename(app.drive / "minutes.txt")
    assert screen.texts(".notice")[0].startswith("This file is no longer here.")
    screen.open("file", path=app.drive / "blob.bin")
    assert screen.texts(".notice")[0].startswith("Its content cannot be shown: ")


def test_a_worklist_goes_out_and_comes_back(screen, app, states, tmp_path):
    screen.open("queue", folder="hr")
    screen.click("[data-opens=download]")
    workbook = openpyxl.load_workbook(screen.download("[href*='worklist.xlsx']"))
    header, *rows = workbook.worksheets[0].rows
    for row in rows:
        row[[cell.value for cell in header].index("Decision")].value = "confirmed"
    workbook.save(tmp_path / "filled in.xlsx")
    screen.open("decisions")
    screen.one("[name=worklist]").send_keys(str(tmp_path / "filled in.xlsx"))
    with screen.leaving():
        screen.click("#worklist button")
    assert screen.texts("#taken li") == [f"Confirmed: 2 files. {AUTHOR}"]
    assert states() == {"hr/lease.txt": "confirmed", "hr/staff.csv": "confirmed"}


def test_a_sample_is_judged_blind_and_gives_an_estimate(screen):
    screen.open("sample")
    screen.one("[name=folder]").send_keys("hr")
    with screen.leaving():
        screen.click("#draw button")
    for _ in range(2):
        assert screen.texts("#context blockquote, #context td") != []
        assert screen.texts("mark, .level") == []
        with screen.leaving():
            screen.press("y" if screen.texts("h1") == ["lease.txt"] else "n")
    assert screen.texts(".lead") == ["2 of 2 files judged in hr."]
    assert screen.texts(".figures dd") == ["0", "exactly", "100%", "exactly", "50%", "exactly"]


@pytest.mark.skipif(os.name != "posix", reason="the commands are run by sh")
def test_the_offered_commands_run_as_printed(screen, app, tmp_path):
    def run(*commands):
        script = f'drivesift() {{ "{sys.executable}" -m scanner "$@"; }}; {" && ".join(commands)}'
        environment = os.environ | {"PYTHONPATH": str(Path(scanner.__file__).parents[1])}
        return subprocess.check_output(
            ["bash", "-c", script], cwd=tmp_path, env=environment, text=True
        )

    screen.open("queue", folder="hr", kind="Date of birth", older_than=5)
    screen.click("[data-opens=fix]")
    plan = run(screen.texts("#fix .command")[1])
    assert ("lease.txt" in plan, "staff.csv" in plan) == (True, False)
    screen.open("retention")
    assert screen.texts("#overdue-files tbody a") == ["hr/lease.txt"]
    assert run(*screen.texts("#overdue .command")).endswith(plan)
    assert b"lease.txt" in screen.download("[href*='overdue.csv']").read()


def test_the_keys_can_be_turned_off(screen, app, states):
    screen.open("file", path=app.drive / "hr/lease.txt")
    screen.press("?")
    screen.click("#use-keys")
    screen.press(Keys.ESCAPE, "c")
    screen.open("queue")
    screen.run("localStorage.clear()")
    assert states() == {}


def test_each_screen_fits_a_phone_and_names_its_controls(screen, app):
    app.index.decide(app.drive / "hr/lease.txt", "assigned", assignee="Ines", note="a" * 200)
    file = {"path": app.drive / "hr/staff.csv"}
    sample = f"sample/{app.index.draw_sample(app.drive / 'hr')}/1"
    queries = {"queue": {"state": "any"}, "file": file}
    for name in ("", "queue", "file", "decisions", "retention", "sample", sample):
        screen.open(name, width=360, theme="dark", **queries.get(name, {}))
        assert screen.run("return document.documentElement.scrollWidth") <= 360
        assert screen.run(UNNAMED_CONTROLS) == []
        assert len(screen.texts("h1")) == 1
