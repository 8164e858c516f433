import sys
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont

from extractors import installed_extras
from scanner import Settings, inspect_files, scan
from scanner.workers.pool import worker_count
from tests.scanner.drives import OnPlanned, changed, forking, write
from tests.scanner.samples import HIGH, LOW, MEDIUM

UNREAD = "a picture may hold text (at page 2)"


@pytest.mark.skipif("ocr" not in installed_extras(), reason="needs the ocr extra")
def test_a_real_scan_is_picked_up_by_a_later_run_with_ocr(drive, drivesift, outcomes):
    page, file = Image.new("L", (1100, 400), 255), BytesIO()
    ImageDraw.Draw(page).text((40, 150), HIGH, font=ImageFont.load_default(32))
    page.save(file, "PNG")
    write(drive, {"a.png": file.getvalue()})
    assert "OCR is turned off" in drivesift("scan", drive, "--no-ocr").stdout
    assert outcomes()[0][:2] == ("needs_ocr", None)
    drivesift("scan", drive)
    assert outcomes() == [("scanned", "high", None)]


@forking
def test_first_results_are_stored_before_ocr_and_an_interrupt_loses_none(
    drive, settings, outcomes, scripted
):
    def interrupt():
        raise KeyboardInterrupt

    write(drive, {"a.script": f"{MEDIUM}picture: {HIGH}", "b.txt": LOW})
    with pytest.raises(KeyboardInterrupt):
        scan(drive, settings, OnPlanned(interrupt, before_ocr=True))
    assert outcomes() == [
        ("partial", "medium", f"{UNREAD}; OCR has yet to run"),
        ("scanned", "low", None),
    ]
    assert [scan(drive, settings).read for _ in range(2)] == [1, 0]
    assert outcomes()[0] == ("scanned", "high", None)


@forking
def test_the_reason_says_why_there_was_no_ocr(drive, settings, outcomes, scripted, monkeypatch):
    write(drive, {"a.script": f"picture: {HIGH}"})
    monkeypatch.setattr("scanner.reading.ocr_pass.installed_extras", frozenset)
    for ocr, read, why in [
        (False, 1, "OCR is turned off"),
        (True, 0, "OCR needs an extra: install drivesift[ocr]"),
    ]:
        assert scan(drive, changed(settings, ocr=ocr)).read == read
        [inspection] = inspect_files([drive / "a.script"], changed(settings, ocr=ocr))
        assert outcomes() == [("needs_ocr", None, f"{UNREAD}; {why}")]
        assert inspection.reason == f"{UNREAD}; {why}"


@forking
def test_a_run_without_ocr_keeps_the_results_of_ocr(drive, settings, sql, scripted):
    write(drive, {"a.script": f"picture: {HIGH}"})
    scan(drive, settings)
    (drive / "a.script").rename(drive / "b.script")
    other = Settings(**dict(settings) | {"allow": {"words": ["Acme"]}})
    for used, ocr, stale in [(settings, False, 0), (other, False, 1), (other, True, 0)]:
        scan(drive, changed(used, ocr=ocr))
        assert sql("SELECT status, level, stale FROM documents") == [("scanned", "high", stale)]


@forking
def test_failed_ocr_keeps_the_first_findings(drive, settings, outcomes, scripted):
    write(drive, {"a.script": f"{HIGH}picture: crash"})
    assert [scan(drive, settings).read for _ in range(3)] == [1, 1, 0]
    [inspection] = inspect_files([drive / "a.script"], settings)
    expected = ("partial", "high", f"{UNREAD}; OCR failed: the reader crashed")
    assert outcomes() == [expected] == [(inspection.status, inspection.level, inspection.reason)]


@forking
def test_ocr_that_runs_out_of_time_keeps_what_lay_beyond(drive, settings, outcomes, scripted):
    write(drive, {"a.script": f"picture: pages: 100000\n{HIGH}"})
    scan(drive, changed(settings, file_timeout=0.5))
    assert outcomes() == [("partial", "high", "reading took longer than file_timeout")]


@forking
def test_installing_an_extra_reads_the_files_that_needed_it(drive, settings, outcomes, monkeypatch):
    py7zr = pytest.importorskip("py7zr")
    with py7zr.SevenZipFile(drive / "a.7z", "w") as archive:
        archive.writestr(HIGH, "a.txt")
    write(drive, {"b.txt": LOW})
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "py7zr", None)
        without.delitem(sys.modules, "extractors.formats.7z", raising=False)
        assert [scan(drive, settings).read for _ in range(2)] == [2, 0]
    assert outcomes()[0] == ("unsupported", None, "an extra is needed: install drivesift[7z]")
    assert scan(drive, settings).read == 1
    assert outcomes()[0] == ("scanned", "high", None)


@pytest.mark.parametrize(("megabytes", "workers"), [(500, 1), (3500, 3), (64_000, 8)])
def test_ocr_has_as_many_workers_as_its_memory_holds(megabytes, workers):
    assert worker_count(Settings(workers=8, ocr_memory=megabytes), ocr=True) == workers
