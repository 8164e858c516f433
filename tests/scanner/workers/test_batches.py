import os
import pickle
import signal
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from dbs.index.records import Fact
from extractors import Status
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.redaction.file import Copied
from scanner.sources.local.source import LocalSource
from scanner.sources.protocol import Entry
from scanner.workers.backlog import MOST_FACTS_UNCOLLECTED, Backlog, Order
from scanner.workers.dispatch import JOBS_AHEAD_PER_WORKER
from scanner.workers.interrupts import ctrl_c_held
from scanner.workers.pool import Pool
from scanner.workers.supervisor import CRASHED, OUT_OF_MEMORY, STALLED
from tests.scanner.drives import changed, forking
from tests.scanner.scripts import script_step

pytestmark = forking
FACT = Fact("PERSON", "", "A***", "ab", "person", "", "", 1, "line 1", 0.5)
kept = []


def act(job, *_):
    """In place of reading. The path says what to do, and the digest tells which file it was."""
    step, _, rest = job.entry.path.partition(" ")
    if job.name_only:
        return Result(Status.FAILED)
    if step == "raise":
        raise ValueError("Anna Berg")
    if step == "leak":
        kept.append(b"x" * 100_000_000)
        time.sleep(0.1)
    elif step == "meet":  # ends only once another worker has come as far
        Path(rest).touch()
        while len(list(Path(rest).parent.iterdir())) < 2:
            time.sleep(0.01)
    else:
        list(script_step(step, False, None))
    return Result(Status.SCANNED, digest=job.entry.path, format=str(os.getpid()))


@pytest.fixture
def pool(monkeypatch, settings):
    monkeypatch.setattr("scanner.workers.worker.NICENESS", 0)
    monkeypatch.setattr("scanner.workers.pool.read_file", act)
    return lambda **keys: closing(Pool(changed(settings, **keys), Key(), LocalSource(60), work=act))


def tiny(number):
    return [f"tiny {os.urandom(8).hex()}" for _ in range(number)]


def failures(pool, paths):
    """Having checked that each file has one result, and its own."""
    jobs = (Job(Entry(path)) for path in paths)
    read = [(job.entry.path, result) for batch in pool.read_all(jobs) for job, result in batch]
    assert sorted(path for path, _ in read) == sorted(paths)
    assert all(result.digest in (path, None) for path, result in read)
    return {path: result.reason for path, result in read if not result.digest}


@pytest.mark.parametrize(
    ("step", "limit", "reason"),
    [
        ("hang", {"stall_timeout": 1}, STALLED),
        ("crash", {}, CRASHED),
        ("swell", {"worker_memory": 150}, OUT_OF_MEMORY),
        ("raise", {}, "internal error (ValueError)"),
    ],
)
def test_a_bad_file_within_a_batch_costs_only_itself(pool, step, limit, reason):
    with pool(**limit) as one:
        assert failures(one, [*tiny(700), step, *tiny(700)]) == {step: reason}


def test_what_a_file_leaves_in_memory_is_not_held_against_the_next(pool):
    with pool(worker_memory=150) as one:
        assert failures(one, [*tiny(300), "leak 1", "leak 2", "leak 3", *tiny(9)]) == {}


def test_slow_files_do_not_queue_behind_each_other(pool, drive):
    with pool(workers=2, stall_timeout=20) as two:
        assert failures(two, [*tiny(900), f"meet {drive}/a", f"meet {drive}/b", *tiny(900)]) == {}


def test_a_hanging_file_holds_up_no_job_that_was_submitted(pool):
    with pool(workers=2) as two:
        futures = [two.submit(Job(Entry(path))) for path in [*tiny(300), "hang", *tiny(300)]]
        del futures[300]
        assert {future.result(60).status for future in futures} == {Status.SCANNED}


@pytest.mark.parametrize(("workers", "first"), [(1, "small"), (2, "large")])
def test_large_files_come_first_only_where_others_can_pass_them(pool, monkeypatch, workers, first):
    monkeypatch.setattr("scanner.workers.tending.Tender.run", lambda _: None)
    with pool(workers=workers) as idle:
        jobs = [Job(Entry("small", size=1)), Job(Entry("large", size=10**9))]
        results = idle.read_all(jobs)
        next(results)
        assert idle.backlog.take(1, 0)[0].job.entry.path == first


def test_a_trickle_of_jobs_starts_one_worker(pool):
    with pool(workers=4) as four:
        processes = set()
        for path in tiny(5):
            while len(four.backlog._idle) < four.size:
                time.sleep(0.01)
            processes.add(four.submit(Job(Entry(path))).result(60).format)
    assert len(processes) == 1


def test_reading_goes_on_between_results_but_only_so_far_ahead(pool, drive):
    numbers = count()
    with pool() as one:
        (drive / "a").touch()
        paths = (f"meet {drive}/b" if n == 1000 else f"tiny {n}" for n in numbers)
        results = one.read_all(Job(Entry(path)) for path in paths)
        taken = 0
        while one.backlog.outstanding + taken <= 1000:
            taken += len(next(results))
        while not (drive / "b").exists():
            time.sleep(0.01)
    assert next(numbers) <= taken + JOBS_AHEAD_PER_WORKER


def test_results_that_wait_are_given_before_an_interrupt(pool):
    def jobs():
        yield Job(Entry("tiny"))
        one.submit(Job(Entry("later"))).result(60)
        raise KeyboardInterrupt

    read = []
    with pool() as one, pytest.raises(KeyboardInterrupt):
        for batch in one.read_all(jobs()):
            read += batch
    assert [result.digest for _, result in read] == ["tiny"]


def test_results_that_wait_are_given_after_ctrl_c_has_met_their_taker(pool, drive):
    (drive / "b").touch()
    paths, read = [f"meet {drive}/a", "tiny"], []
    with pool() as one, pytest.raises(KeyboardInterrupt), ctrl_c_held() as is_stopped:
        for batch in one.read_all((Job(Entry(path)) for path in paths), is_stopped):
            if not is_stopped():
                signal.raise_signal(signal.SIGINT)
                one.submit(Job(Entry("later"))).result(60)
            read += batch
    assert [result.digest for _, result in read] == paths


def test_a_second_ctrl_c_is_not_held():
    steps = []
    with pytest.raises(KeyboardInterrupt), ctrl_c_held():
        for step in range(2):
            signal.raise_signal(signal.SIGINT)
            steps.append(step)
    assert steps == [0]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_worker_that_cannot_start_fails_a_submitted_job_and_ends_a_scan(pool, monkeypatch):
    with pool() as one:
        with monkeypatch.context() as broken:
            broken.setattr("scanner.workers.worker.load_detector", lambda _: os._exit(1))
            assert isinstance(one.submit(Job(Entry("tiny"))).exception(60), OSError)
            with pool() as other, pytest.raises(OSError, match="cannot start a worker"):
                failures(other, tiny(3))
        assert one.submit(Job(Entry("tiny"))).result(60).status == Status.SCANNED


def test_no_job_is_given_out_while_facts_pile_up():
    backlog, order = Backlog(), Order(Job(Entry("a")))
    backlog.add(order)
    backlog.deliver([(order, Result(Status.SCANNED, facts=[FACT] * (MOST_FACTS_UNCOLLECTED + 1)))])
    assert backlog.take(1, 0) == []
    backlog.collect(0)
    assert backlog.take(1, 0) == [order]


def test_a_result_crosses_a_pipe_unchanged():
    result = Copied(Status.PARTIAL, facts=[FACT], values=3)
    crossed = pickle.loads(pickle.dumps(result))
    assert crossed == result
    assert crossed.facts[0].masked == "A***"
