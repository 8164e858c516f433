"""The page in a real browser."""

import base64
import csv
import json
import os
from pathlib import Path

import openpyxl
import pypdfium2
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browser import CHROMIUM, DRIVER, chromium, open_report, wait_for
from benchmarks.large_index import build
from dbs.index.history import now
from scanner import Index, Selection, scan, write_report
from scanner.policy import CATEGORIES
from tests.scanner.drives import write
from tests.scanner.report.office import UNREADABLE, furnish, hold_every_kind
from tests.scanner.samples import HIGH, MEDIUM, NONE

pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs Chromium and its driver")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A test must leave no console message, and no request but for the report itself."""
    browser.get("about:blank")
    browser.get_log("performance")
    yield Page(browser)
    events = [json.loads(each["message"])["message"] for each in browser.get_log("performance")]
    sent = [each["params"] for each in events if each["method"] == "Network.requestWillBeSent"]
    addresses = {
        each["request"]["url"].partition("#")[0]
        for each in sent
        if each["documentURL"].startswith("file:")
    }
    assert [each.rpartition("/")[2] for each in addresses - {"data:,"}] == ["report.html"]
    assert browser.get_log("browser") == []


class Page:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def open(self, path, width=1280):
        open_report(self.browser, path, width)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def press(self, selector):
        self.one(selector).send_keys(Keys.ENTER)

    def files(self):
        return self.texts(".toggle > bdi")

    def until(self, condition):
        WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())


@pytest.fixture
def office(drive, settings, report, pretend):
    furnish(drive)
    scan(drive, settings)
    pretend("*", exposure="group")
    pretend("*/ordre*", exposure="everyone")
    return report("html")


def test_filter_sort_and_open_a_file_by_keyboard(page, office):
    page.open(office)
    assert page.texts(".figure") == ["5", "about 1", "1", "1"]
    by_risk = page.files()
    assert (by_risk[0], len(by_risk)) == ("ordre payé.txt", 5)

    for expected in [sorted(by_risk), sorted(by_risk, reverse=True), by_risk]:
        page.press("[data-sort=path]")
        assert [name for name in page.files() if "lease" not in name] == [
            name for name in expected if "lease" not in name
        ]
    page.press("[data-sort=path]")
    assert page.one(".path-column").get_attribute("aria-sort") == "ascending"
    assert page.files() == sorted(by_risk)

    Select(page.one("[name=level]")).select_by_value("medium")
    assert page.files() == ["copy of lease.txt", "lease.txt"]
    page.press("#filtered button")
    page.one("[name=text]").send_keys("PAYE card")
    assert page.files() == ["ordre payé.txt"]

    page.press(".toggle")
    wait_for(page.browser, ".details")
    assert page.one(".toggle").get_attribute("aria-expanded") == "true"
    assert "Payment card at line 1" in page.texts(".details li")
    assert "***6467 line 1" in page.texts(".findings li")
    page.press(".toggle")
    assert page.texts(".details") == []


def test_the_sections_lead_to_their_files(page, office):
    page.open(office)
    for section, expected in [
        ("#actions", ["ordre payé.txt"]),
        ("#old", ["refund.txt"]),
        ("#hidden", ["prices.xlsx"]),
        ("#copies", ["copy of lease.txt", "lease.txt"]),
        ("#kinds", ["ordre payé.txt", "prices.xlsx", "refund.txt"]),
        ("#folder-rows", ["ordre payé.txt", "prices.xlsx", "refund.txt"]),
    ]:
        page.press(f"{section} button")
        assert sorted(page.files()) == expected
    assert page.texts("#unread-rows td")[0] == f"hr{os.sep}scan.bin"


@pytest.mark.skipif(os.name != "posix", reason="needs odd names")
def test_names_stay_text_and_fit_a_phone(page, drive, settings, report, pretend):
    folder, name = (
        "<!--<script>\"'&amp;<",
        "script><img src=x onerror=alert(1)>{{7}}\u202e" + "w" * 99,
    )
    write(drive, {f"{folder}/{name}.txt": HIGH, f"{folder}/{name}.bin": UNREADABLE, "a.txt": NONE})
    scan(drive, settings)
    pretend("*", owner=folder)
    page.open(report("html"), width=360)
    page.press("#owners button")
    page.press(".toggle")
    page.press("summary")
    wait_for(page.browser, ".details")
    shown = name.replace("\u202e", r"\u202e") + ".txt"
    assert page.files() == [shown]
    assert page.texts("#actions .path") == [f"{folder}/{shown}"]
    assert page.texts("#folder-rows th")[0] == folder
    assert page.texts("img") == []
    assert page.run("return document.documentElement.scrollWidth") == 360


def test_reports_with_nothing_to_list_open_cleanly(page, drive, settings, report):
    for files, lead in [({}, "no files"), ({"a.bin": UNREADABLE}, "No file could be read")]:
        write(drive, files)
        scan(drive, settings)
        page.open(report("html"))
        assert lead in page.one(".lead").text


def test_a_large_report_is_packed_and_shown_a_page_at_a_time(page, tmp_path):
    every_level = Selection(levels=["high", "medium", "low", "none"])
    totals = write_report(tmp_path / "report.html", build(tmp_path, 3_500), every_level)
    page.open(tmp_path / "report.html")
    assert page.one("#data-files").get_attribute("type") == "application/gzip"
    page.press("#file-pager [data-step='1']")
    assert page.one("#file-pager span").text == f"26–50 of {totals['listed']:,}"
    page.press("[data-sort=score]")
    page.press("[data-sort=score]")
    page.press(".toggle")
    wait_for(page.browser, ".details")
    assert page.texts(".details li") == ["No identifiable person"]

    first_page = page.files()
    page.press("#file-pager [data-step='1']")
    second_page = page.files()
    page.press("#folder-rows button")
    assert page.texts("#trail button")[0] == "/srv/share"
    page.run("dispatchEvent(new Event('beforeprint'))")
    assert (len(page.files()), page.files()[:50]) == (100, first_page + second_page)
    assert page.texts(".details") and page.one("#unread-list").get_attribute("open")
    page.run("dispatchEvent(new Event('afterprint'))")
    assert page.files() == second_page


def test_dismissed_files_are_on_the_map_and_in_a_list(page, drive, settings, report):
    write(drive, {"samples/order.txt": HIGH, "works/pump.txt": NONE})
    scan(drive, settings)
    Index(settings).dismiss(drive / "samples")
    page.open(report("html"))
    assert "1 file with personal data is dismissed as harmless" in page.one(".lead").text
    assert page.texts(".tile.dismissed span") == ["1 dismissed"]
    assert page.texts("#folder-rows td:last-child") == ["1", "0"]
    path, grade = page.texts("#dismissed-rows td")
    assert (path, grade[:5]) == (f"samples{os.sep}order.txt", "High;")


def test_a_language_that_is_not_supported_is_a_cause_of_its_own(page, drive, report, ask):
    finnish = (
        "Pumppu tarkastetaan viikoittain ja suodatin vaihdetaan keväällä. Työntekijä on ollut "
        "poissa koko syksyn, koska hänen vointinsa huononi kesäloman jälkeen. Esimies keskustelee "
        "hänen kanssaan ensi kuussa siitä, millaisiin tehtäviin hän voisi palata vuoden alussa.\n"
    )
    write(drive, {"muistio.txt": finnish, "pump.txt": NONE})
    assert "1  partial: mostly in a language that is not supported" in ask("scan", drive)[1]
    page.open(report("html"))
    assert "in what could be read" in page.one(".lead").text
    assert page.texts(".causes button") == ["In a language that is not supported"]
    assert page.texts("#unread-rows td")[1].startswith("Mostly in a language")


def test_the_page_and_every_export_agree_on_every_kind(page, drive, settings, sql, report, told):
    kinds = hold_every_kind(drive, settings, sql)
    page.open(report("html", levels=["high", "medium", "low"]))
    assert sorted(page.texts("#kinds tbody th")) == sorted(kinds)
    counts = dict(
        zip(page.texts("#kinds tbody th"), page.texts("#kinds td:nth-child(4)"), strict=True)
    )
    for kind, names in kinds.items():
        page.run("location.hash = new URLSearchParams({kind: arguments[0]})", kind)
        page.until(lambda kind=kind: page.texts("#filtered bdi") == [f"Only: {kind}"])
        table = csv.reader(report("csv", labels=[kind]).read_text("utf-8-sig").splitlines())
        sheet = openpyxl.load_workbook(report("xlsx", labels=[kind]), read_only=True)["Files"]
        for paths in (
            page.files(),
            [row[0] for row in table][1:],
            [row[0] for row in sheet.values][1:],
            [row["path"] for row in told(labels=[kind])["files"]],
        ):
            assert sorted(Path(path).name for path in paths) == names, kind
        sheet.parent.close()
        assert counts[kind] == str(len(names))


def test_back_and_reload_keep_the_view_and_its_rows_download(
    page, office, pretend, report, tmp_path
):
    pretend("*", owner="=1+1")
    page.open(report("html"))
    every = page.files()
    Select(page.one("[name=level]")).select_by_value("high")
    page.one("[name=text]").send_keys("txt")
    page.press("[data-sort=path]")
    page.press(".causes button")
    page.press("nav a[href='#files']")
    page.browser.refresh()
    wait_for(page.browser, "body[data-ready]")
    assert page.files() == ["ordre payé.txt", "refund.txt"]
    assert page.one("[name=text]").get_attribute("value") == "txt"
    assert page.one("#unread-rows").text.split()[-3:] == ["=1+1", "A", "group"]

    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    page.press("#download")
    page.until((tmp_path / "files.csv").exists)
    rows = csv.DictReader((tmp_path / "files.csv").read_text("utf-8-sig").splitlines())
    assert [(Path(row["path"]).name, Path(row["path"]).exists(), row["owner"]) for row in rows] == [
        (name, True, "'=1+1") for name in page.files()
    ]
    page.run("history.go(-4)")
    page.until(lambda: len(page.files()) == 3)
    page.browser.back()
    page.until(lambda: page.files() == every)
    assert page.one("[name=level]").get_attribute("value") == ""


def test_every_folder_opens_and_the_riskiest_is_darkest(page, drive, settings, report, pretend):
    write(drive, {f"team {n:02}/{year}/lease.txt": MEDIUM for n in range(14) for year in (1, 2)})
    write(drive, {f"hr/{n}.txt": NONE for n in range(20)} | {"hr/staff.txt": MEDIUM})
    write(drive, {"works/pump.txt": NONE})
    scan(drive, settings)
    pretend("*/staff.txt", level="high", people=2_031, private_people=64)
    page.open(report("html"))
    assert page.texts(".tile.strong b, .tile.strong span")[:2] == ["hr", "83% of risk"]
    assert page.texts(".file .people > *")[:3] == ["2,031", "64 with private details", "1"]
    page.press(".toggle")
    wait_for(page.browser, ".details")
    assert "People in it: 2,031, of whom 64 with private details." in page.texts(".details p")

    page.one(".tile[title^='4 more']").click()
    assert page.texts("#folder-rows th") == ["team 11", "team 12", "team 13", "works"]
    page.press("#folder-rows tr:nth-child(3) button")
    page.press("#folder-rows tr:nth-child(2) button")
    assert page.texts(".toggle small:nth-of-type(1)") == [f"team 13{os.sep}2"]
    page.press("#trail button")
    page.one("[name=folder-text]").send_keys("wor")
    page.press("#folder-rows button")
    assert page.texts("#trail b, #folder-rows th") == ["works", "Files in no subfolder"]


def test_the_fullest_summary_prints_on_two_pages(
    page, drive, settings, sql, pretend, ask, tmp_path
):
    hold_every_kind(drive, settings, sql)
    pretend("*", exposure="everyone", owner="an owner with a long name " * 9)
    for name in ["1", "2", "3", "4", "5"]:
        Index(settings).decide(next(drive.glob(f"*/{name}.txt")), "confirmed")
        sql(
            """INSERT INTO _audits (root, command, version, settings, unread, started, finished)
            SELECT root, command, version, settings, unread, ?, ? FROM _audits WHERE number = 1""",
            *[str(now())] * 2,
        )
    sql("UPDATE _audits SET finished = NULL WHERE number = 6")
    out, client = tmp_path / "report.html", "<b>Rivermead</b> & Sons " * 9
    options = ["--summary", "--client", client, "--auditor", "Lund LLP", "--since", "2001-01-01"]
    assert ask("report", "--out", out, *options, "--exposure", "everyone")[0] == 0
    page.browser.get(out.as_uri())
    for width, height in [(8.27, 11.69), (8.5, 11)]:
        paper = {"paperWidth": width, "paperHeight": height}
        printed = base64.b64decode(page.browser.execute_cdp_cmd("Page.printToPDF", paper)["data"])
        with pypdfium2.PdfDocument(printed) as pdf:
            first, second = (each.get_textpage().get_text_range() for each in pdf)
    assert "Lund LLP" in first and "for <b>Rivermead</b> & Sons" in first
    assert all(category in first for category in CATEGORIES)
    assert "Security of processing, Art. 32" in second and "decided" in second
    assert ask("report", "--out", tmp_path / "a.csv", "--summary")[0] == 2
