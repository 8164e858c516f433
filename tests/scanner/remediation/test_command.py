"""`drivesift fix`, as a user types it."""

import pytest

from tests.scanner.remediation.shares import files_in, quarantined
from tests.scanner.samples import HIGH, MEDIUM

pytestmark = pytest.mark.usefixtures("no_rereading")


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
    assert fix("quarantine", "--files", listed, "--yes")[1].endswith("drivesift fix undo 1\n")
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


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("quarantine --yes", "choose the files"),
        ("quarantine s3://bucket/a.txt", "fix cannot change s3://bucket"),
        ("restrict / --mode mask", "only redact takes a mode"),
        (f"redact --files {__file__}", "has no column named path"),
        (f"undo {2**70}", "there is no fix"),
        ("hold --lift 1", "no legal hold 1"),
    ],
)
def test_a_wrong_call_is_explained(local, scanned, ask, line, message):
    scanned(local, {})
    name, *rest = line.split()
    status, output = ask(f"fix {name}", *rest)
    assert status == 2 and message in output
