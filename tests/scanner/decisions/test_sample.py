"""How much did we miss?"""

import json
from pathlib import Path

import openpyxl
import pytest

from benchmarks.sample_coverage import SHARES, coverage
from scanner import UsageError
from scanner.decisions.intervals import Tally, sensitive_files
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

SENSITIVE = {"high 0", "high 1", "medium 0", "low 0", "none 3"}


@pytest.fixture
def drive(drive, index):
    texts = {"high": (HIGH, 3), "medium": (MEDIUM, 2), "low": (LOW, 5), "none": (NONE, 20)}
    for level, (text, files) in texts.items():
        write(drive, {f"{level}/{level} {n}.txt": f"{text}Page {n}" for n in range(files)})
    write(drive, {"odd.bin": b"\0\1\2" * 99})
    index.scan(drive)
    return drive


@pytest.mark.index_in("sqlite", "postgres")
def test_a_seed_repeats_a_draw_and_a_sample_of_everything_is_exact(drive, index, sql):
    first, again, other = (
        index.sample_files(index.draw_sample(size=12, seed=n)) for n in (7, 7, 8)
    )
    assert first == again != other
    assert {each.stratum for each in first} == {"high", "medium", "low", "none"}
    assert {each.stratum for each in index.sample_files(index.draw_sample(drive / "low"))} == {
        "low"
    }

    number = index.draw_sample()
    (drive / "none/none 3.txt").rename(drive / "none 3.txt")
    index.scan(drive)
    for each in index.sample_files():
        index.judge_sample(number, each.turn, Path(each.path).stem in SENSITIVE, "Imke")
    result = index.sample_result()
    assert result.lines[1:4] == [
        "Precision: 60% of 5 flagged files.",
        "Missed: 2 of 25 unflagged files.",
        "Found: 60% of the sensitive files that were read.",
    ]
    assert sorted(result.missed_paths) == [str(drive / "low/low 0.txt"), str(drive / "none 3.txt")]
    assert (result.unread, "Unread" in result.lines[-1]) == (1, True)
    assert sql("SELECT count(*) FROM samples WHERE is_sensitive AND author = 'Imke'") == [(5,)]

    [missed] = (each.turn for each in index.sample_files() if "low 0" in each.path)
    index.judge_sample(number, missed, None)
    assert (index.sample_result().missed.low, index.sample_result().missed.high) == (1, 2)
    for wrong in (lambda: index.judge_sample(number, 31, True), lambda: index.sample_result(99)):
        with pytest.raises(UsageError, match=r"no file 31|no sample 99"):
            wrong()


def test_a_sample_is_judged_in_a_worklist_that_hides_the_levels(drive, ask, tmp_path):
    out = tmp_path / "sample.xlsx"
    assert ask("sample", "--out", out, "--seed", 1)[0] == 0
    sheet = openpyxl.load_workbook(out).active
    assert [cell.value for cell in sheet[1]] == ["Path", "Sensitive", "Author", "Turn", "Reference"]
    for path, answer, *_ in sheet.iter_rows(2, 30):
        answer.value = "Yes " if Path(path.value).stem in SENSITIVE else False
    sheet["B31"] = "maybe"
    sheet.parent.save(out)
    assert ask("worklist", out)[0] == 2
    assert "0 of 30 files judged" in ask("sample", 1)[1]
    sheet["B31"] = None
    sheet.parent.save(out)
    assert "29 of 30 files judged" in ask("worklist", out)[1]
    assert ask("worklist", out) == (0, "Already taken before: 29 rows.\n")
    assert "cannot be both" in ask("sample", 1, "--sensitive", 30, "--harmless", 30)[1]
    answer = "--sensitive" if Path(sheet["A31"].value).stem in SENSITIVE else "--harmless"
    result = json.loads(ask("sample", 1, answer, 30, "--json")[1])
    assert result["missed"] == {"estimate": 2, "low": 2, "high": 2}


def test_one_stratum_gets_the_known_exact_limits():
    interval = sensitive_files([Tally(10**7, sensitive=5, harmless=95)])
    clopper_pearson = pytest.approx((0.0164, 0.1128), rel=0.04)
    assert (interval.low / 10**7, interval.high / 10**7) == clopper_pearson
    assert sensitive_files([Tally(50, 0, 0)]).estimate is None


@pytest.mark.parametrize("name", ["rare misses", "stopped after 20"])
def test_the_intervals_cover_the_truth(name):
    assert min(coverage(SHARES[name], runs=150).covered.values()) >= 0.95
