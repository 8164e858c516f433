"""The order in which a scan reads, and the estimate before it."""

import random
import time

import pytest

import scanner.sync.estimate as estimating
from scanner import estimate, scan
from scanner.sources.protocol import Entry
from scanner.sync.ranking import guess_seconds, rank_of
from scanner.sync.scan import Progress
from tests.scanner.drives import write
from tests.scanner.samples import NONE


def test_what_is_likeliest_to_be_sensitive_and_exposed_is_read_first(open_drive, settings):
    order = []

    class Order(Progress):
        def finished(self, entry):
            order.append(entry.path)

    names = ["z/hr/payroll.txt", "y/hr/minutes.txt", "x/hr/closed.txt", "notes.txt", "a/film.mp4"]
    write(open_drive, dict.fromkeys(reversed(names), NONE))
    (open_drive / names[2]).chmod(0o600)
    (open_drive / names[3]).chmod(0o600)
    scan(open_drive, settings, Order())
    assert order == [str(open_drive / name) for name in names]


@pytest.mark.parametrize(
    ("sooner", "later"),
    [
        ("Jahresgehaltsliste.pdf", "Jahresbericht.pdf"),
        ("VÝPLATNÍ pásky/03.pdf", "Výkresy/03.pdf"),
        ("oldPasswords.txt", "old.txt"),
        ("cv_2026.pdf", "cvicebnice_2026.pdf"),
        ("payslip.docx", "payslip template.docx"),
        ("app/.env", "app/main.py"),
    ],
)
def test_names_count_in_any_language_and_spelling(sooner, later):
    for root in ("/srv", "s3://bucket"):
        assert rank_of(Entry(f"{root}/{sooner}")) > rank_of(Entry(f"{root}/{later}"))


def test_a_huge_file_waits_for_small_ones_of_its_kind():
    assert rank_of(Entry("/a.csv", 10**4)) > rank_of(Entry("/a.csv", 10**9))


def test_an_estimate_counts_by_type_and_stores_nothing(drive, settings, ask):
    write(drive, {"a.txt": "12345", "b/c.TXT": "123", "d.csv": "1", "e": "12", "old/f.txt": "1"})
    found = estimate(drive, settings.model_copy(update={"exclude": ("old",)}))
    assert (found.files, found.bytes, found.sampled, found.skipped) == (4, 11, 4, {"excluded": 1})
    assert list(found.types.items()) == [("txt", (2, 8)), ("", (1, 2)), ("csv", (1, 1))]
    status, said = ask("scan", "--estimate", drive)
    assert status == 0 and "5 files, 12 bytes" in said and "A first scan takes about" in said
    assert not settings.db.parent.exists()
    assert ask("scan", "--estimate", drive, "--fail-on", "high")[0] == 2
    assert ask("scan", "--estimate", drive / "none")[0] == 2


def test_an_estimate_heeds_the_read_rate_and_reads_only_its_sample(drive, settings, monkeypatch):
    monkeypatch.setattr(estimating, "MOST_SAMPLES", 5)
    write(drive, {f"{n}.txt": " " * 50_000 for n in range(200)})
    started = time.monotonic()
    found = estimate(drive, settings.model_copy(update={"read_rate": 0.1}))
    assert found.sampled == 5 and found.seconds - 100 == pytest.approx(
        0, abs=time.monotonic() - started
    )


@pytest.mark.parametrize("sampled", [30, 200])
def test_a_sample_scales_up_to_the_whole_though_the_guesses_are_wrong(sampled):
    chance, census, seconds = random.Random(1), estimating._Census(), {}
    for number in range(20_000):
        ending, error = chance.choice([("pdf", 6), ("csv", 2), ("mp4", 3)])
        census._add(entry := Entry(f"/{number}.{ending}", int(chance.lognormvariate(10, 2.5))))
        seconds[entry.path] = guess_seconds(entry) * error * chance.uniform(0.5, 1.5)
    drawn = census.drawn()
    costs = {e.path: estimating._Cost(seconds[e.path], 0, None) for _, e in drawn[:sampled]}
    scaled, *_ = estimating._scaled_up(drawn, costs, census.guessed_seconds)
    assert len(drawn) == 201 and scaled == pytest.approx(sum(seconds.values()), rel=0.25)
