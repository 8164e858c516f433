import errno
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from matchers.tagger.folder import MANIFEST, SHIPPED_MODEL
from scanner import Settings, UsageError, scan
from scanner.sources.local.opening import open_folder
from tests.files import pdf_file, png_file, zip_file
from tests.scanner.drives import OnPlanned, forking, overwrite_unnoticeably, write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

pytestmark = pytest.mark.index_in("sqlite", "postgres")

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def test_each_level_and_its_range_of_scores(drive, settings, sql):
    write(drive, {"none.txt": NONE, "low.txt": LOW, "medium.txt": MEDIUM, "high.txt": HIGH})
    scan(drive, settings)
    rows = sql("SELECT path, level, score FROM documents ORDER BY score")
    assert [(Path(path).stem, level) for path, level, _ in rows] == [
        (n, n) for n in ("none", "low", "medium", "high")
    ]
    assert rows[0][2] == 0 < rows[1][2] < 40 <= rows[2][2] < 70 <= rows[3][2]
    assert len(sql("SELECT * FROM flagged")) == 2


def test_unread_is_never_clean_and_the_totals_add_up(drive, settings, sql):
    write(
        drive,
        {
            "empty.txt": "",
            "cut.pdf": pdf_file(HIGH)[:200],
            "locked.zip": zip_file({"a.txt": HIGH}, encrypted=["a.txt"]),
            "scan.png": png_file(),
            "program.bin": bytes(range(256)) * 9,
            "harmless part.zip": zip_file({"a.txt": LOW, "b.txt": HIGH}, encrypted=["b.txt"]),
            "flagged part.zip": zip_file({"a.txt": HIGH, "b.txt": LOW}, encrypted=["b.txt"]),
        },
    )
    totals = scan(drive, settings.model_copy(update={"ocr": False})).totals
    rows = sql("SELECT path, status, level, reason IS NOT NULL FROM documents")
    assert {Path(path).stem: tuple(rest) for path, *rest in rows} == {
        "empty": ("empty", "none", False),
        "cut": ("failed", None, True),
        "locked": ("encrypted", None, True),
        "scan": ("needs_ocr", None, True),
        "program": ("unsupported", None, True),
        "harmless part": ("partial", None, True),
        "flagged part": ("partial", "high", True),
    }
    assert (totals.files, totals.levels, totals.incomplete) == (7, {"none": 1, "high": 1}, 1)


def test_a_second_run_reads_only_what_changed_and_drops_what_went(drive, settings, levels, sql):
    write(drive, {"same.txt": LOW, "edited.txt": NONE, "gone.txt": HIGH, "old/deep/a.txt": HIGH})
    scan(drive, settings)
    (drive / "gone.txt").unlink()
    shutil.rmtree(drive / "old")
    write(drive, {"edited.txt": MEDIUM, "new.txt": NONE})
    summary = scan(drive, settings)
    assert (summary.read, summary.unchanged, summary.removed) == (2, 1, 2)
    assert levels() == {"same.txt": "low", "edited.txt": "medium", "new.txt": "none"}
    assert sql("SELECT * FROM _facts WHERE label = 'CARD'") == []


@on_posix
def test_a_change_is_seen_though_size_and_time_were_kept(drive, settings, levels):
    write(drive, {"a.txt": NONE.ljust(200)})
    scan(drive, settings)
    overwrite_unnoticeably(drive / "a.txt", HIGH)
    scan(drive, settings)
    assert levels() == {"a.txt": "high"}


def test_a_scan_leaves_the_rows_of_other_folders_alone(drive, settings, levels):
    write(drive, {"hr/a.txt": LOW, "hr2/b.txt": LOW, "hr.txt": LOW, "c.txt": NONE})
    assert scan([drive, drive / "hr"], settings).read == 4
    assert scan(drive / "hr", settings).totals.files == 1
    assert scan(drive / "hr.txt", settings).totals.files == 1
    assert len(levels()) == 4


@forking
def test_rows_stay_when_their_folder_cannot_be_listed(drive, settings, sql, monkeypatch):
    write(drive, {"hr/a.txt": HIGH, "hr/deep/b.txt": HIGH})
    scan(drive, settings)

    def refusing(path):  # modes do not stop the root user
        if Path(path).name == "hr":
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_folder(path)

    monkeypatch.setattr("scanner.sources.local.listing.open_folder", refusing)
    assert scan(drive, settings).unlisted == {str(drive / "hr"): "Permission denied"}
    assert sql("SELECT level, stale FROM documents") == [("high", 1)] * 2
    monkeypatch.undo()
    assert scan(drive, settings).read == 0
    assert sql("SELECT level, stale FROM documents") == [("high", 0)] * 2


def test_a_passing_failure_keeps_the_verdict_as_stale_and_is_tried_again(drive, settings, sql):
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)
    write(drive, {"a.txt": LOW})
    scan(drive, settings, OnPlanned(lambda: (drive / "a.txt").rename(drive.parent / "away")))
    assert sql("SELECT level, stale, reason LIKE 'cannot be read%' FROM documents") == [
        ("high", 1, 1)
    ]
    (drive.parent / "away").rename(drive / "a.txt")
    scan(drive, settings)
    assert sql("SELECT level, stale, reason FROM documents") == [("low", 0, None)]


def test_a_new_model_reads_again_and_old_verdicts_stand_meanwhile(
    drive, settings, levels, tmp_path
):
    write(drive, {"a.txt": HIGH})
    scan(drive, settings)
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    assert scan(drive, settings.model_copy(update={"model": model})).read == 0
    (model / MANIFEST).write_bytes((model / MANIFEST).read_bytes() + b" ")
    meanwhile = {}
    summary = scan(
        drive,
        settings.model_copy(update={"model": model}),
        OnPlanned(lambda: meanwhile.update(levels())),
    )
    assert (summary.read, meanwhile) == (1, {"a.txt": "high"})


def test_a_new_policy_scores_again_without_reading(drive, settings, levels):
    write(drive, {"a.txt": LOW})
    scan(drive, settings)
    stricter = Settings(**dict(settings) | {"levels": {"PERSON": "medium"}})
    assert scan(drive, stricter).read == 0
    assert levels() == {"a.txt": "medium"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not UTF-8")
def test_links_pipes_and_odd_names_each_get_a_row(drive, settings, sql):
    write(drive, {os.fsdecode(b"caf\xe9/\xff.txt"): HIGH, "caf\\xe9": ""})
    (drive / "loop").symlink_to(drive)
    os.mkfifo(drive / "pipe")
    scan(drive, settings)
    assert scan(drive, settings).unchanged == 4
    assert sql("SELECT path, status FROM documents ORDER BY path") == [
        (f"{drive}/caf\\x5cxe9", "empty"),
        (f"{drive}/caf\\xe9/\\xff.txt", "scanned"),
        (f"{drive}/loop", "unsupported"),
        (f"{drive}/pipe", "unsupported"),
    ]


def test_the_index_and_key_are_not_scanned_themselves(drive, settings, levels):
    write(drive, {"a.txt": LOW})
    scan(drive.parent, settings)
    assert levels() == {"a.txt": "low"}


@on_posix
@pytest.mark.index_in("sqlite")
def test_the_index_and_key_are_private(drive, settings):
    scan(drive, settings)
    assert {stat.S_IMODE(path.stat().st_mode) for path in settings.db.parent.iterdir()} == {0o600}


def test_another_key_or_a_missing_one_is_refused(drive, settings):
    scan(drive, settings)
    settings.key_file.write_text("ab" * 32)
    with pytest.raises(UsageError, match="another key"):
        scan(drive, settings)
    settings.key_file.unlink()
    with pytest.raises(UsageError, match="cannot read the index's key"):
        scan(drive, settings)
    assert not settings.key_file.exists()


def test_a_scanned_path_may_turn_from_a_file_into_a_folder_and_back(drive, settings, levels):
    write(drive, {"x": HIGH})
    scan(drive / "x", settings)
    (drive / "x").unlink()
    write(drive, {"x/a.txt": LOW})
    scan(drive / "x", settings)
    assert levels() == {"a.txt": "low"}
    shutil.rmtree(drive / "x")
    write(drive, {"x": NONE})
    scan(drive / "x", settings)
    assert levels() == {"x": "none"}


@on_posix
def test_ctrl_c_in_the_middle_of_storing_loses_nothing(drive, settings, levels, monkeypatch):
    write(drive, {"a.txt": HIGH})
    monkeypatch.setattr(
        "scanner.sync.write.folder_of",
        lambda _: signal.raise_signal(signal.SIGINT) or str(drive),
    )
    with pytest.raises(KeyboardInterrupt):
        scan(drive, settings)
    assert levels() == {"a.txt": "high"}


@pytest.mark.index_in("sqlite")
def test_a_scan_that_reads_nothing_loads_no_detector(drive, settings, command):
    write(drive, {"a.txt": LOW})
    scan(drive, settings)
    python, *arguments = command("scan", drive)
    done = subprocess.run([python, "-v", *arguments], capture_output=True, text=True, check=True)
    assert "1 unchanged" in done.stdout
    assert "import 'scanner.sync.diff'" in done.stderr
    assert "import 'matchers.detector'" not in done.stderr
