"""`drivesift fix`, as a user types it."""

import os

import pytest

from scanner import Index, UsageError
from scanner.settings import RetentionRule
from tests.scanner.drives import changed
from tests.scanner.remediation.shares import files_in, quarantined
from tests.scanner.samples import HIGH, MEDIUM


def test_nothing_is_done_without_yes(local, scanned, ask, tmp_path):
    scanned(local, {"a, b.txt": HIGH, "c.txt": MEDIUM})
    before = files_in(local.disk)
    listed = tmp_path / "files.csv"
    listed.write_text(f'"why","path"\r\n"","{local.path("a, b.txt")}"\r\n', "utf-8-sig")

    def fix(name, *rest):
        return ask(f"fix {name}", *rest)

    status, output = fix("quarantine", "--files", listed)
    assert (status, files_in(local.disk)) == (0, before)
    assert f"quarantine {local.path('a, b.txt')}\nPlan: quarantine 1 file; leave 0." in output
    assert "To undo it: drivesift fix undo 1 --" in fix("quarantine", "--files", listed, "--yes")[1]
    assert fix("quarantine", "--files", listed, "--yes")[0] == 0  # it is done already
    assert "1 fixed" in fix("list")[1] and "a, b.txt" in fix("list", 1)[1]

    assert fix("hold", local.path("c.txt"), "--note", "case 7")[0] == 0
    assert "case 7" in fix("hold", "--list")[1]
    status, output = fix("restrict", "--level", "medium", "--yes")
    assert status == 3 and "legal hold 1" in output
    assert fix("hold", "--lift", 1)[0] == 0

    assert "Nothing was changed" in fix("purge", 1)[1] and quarantined(local.disk)
    assert fix("undo", 1) == (0, "Fix 1: 1 undone.\n")
    assert files_in(local.disk) == before


def test_a_list_takes_odd_names_and_leaves_what_is_in_use_again(local, index, ask, tmp_path):
    odd = ["two\nlines", "a\\n", "\u202bשכר\x1b\x85", os.fsdecode(b"caf\xe9\x85"), 'a,"b;']
    for name in [*odd, "in use"]:
        local.write(name, HIGH)
        os.utime(local.disk / name, (1_500_000_059, 1_500_000_059))
    index.scan(local.root)
    rules = [RetentionRule(folder=local.root, keep="1 year")]
    Index(changed(index.settings, retention=rules)).retention(out=tmp_path / "overdue.csv")
    local.write("in use", MEDIUM)
    index.scan(local.root)
    status, output = ask("fix quarantine", "--files", tmp_path / "overdue.csv", "--yes")
    assert status == 3 and "in use: it has changed since the list was written" in output
    assert files_in(local.disk).keys() == {"in use", "Quarantined files (fix 1).txt"}

    rules.append(RetentionRule(folder=local.path("legla"), keep="forever"))
    with pytest.raises(UsageError, match=r"retention rule's folder .* no such file or folder"):
        Index(changed(index.settings, retention=rules)).retention()
    (local.disk / "legla").mkdir()
    assert not Index(changed(index.settings, retention=rules)).retention().overdue


def test_a_wrong_call_is_explained(local, scanned, ask):
    scanned(local, {})
    local.write("list.xlsx", b"PK\3\4\0\r\xff")
    for line, message in [
        ("quarantine --yes", "choose the files"),
        ("quarantine s3://bucket/a.txt", "fix cannot change s3://bucket"),
        ("restrict / --mode mask", "only redact takes a mode"),
        (f"redact --files {__file__}", "has no column named path"),
        (f"redact --files {local.path('list.xlsx')}", "is not a CSV file"),
        (f"undo {2**70}", "there is no fix"),
        ("hold --lift 1", "no legal hold 1"),
    ]:
        name, *rest = line.split()
        status, output = ask(f"fix {name}", *rest)
        assert status == 2 and message in output
