import os
import pickle
import signal
import time
from contextlib import closing, nullcontext
from itertools import chain, islice
from pathlib import Path

import psutil
import pytest

from dbs.index.records import Fact
from extractors import Status
from scanner.keys import Key
from scanner.reading.jobs import Job, Result
from scanner.redaction.file import CopyResult
from scanner.sources.local.source import LocalSource
from scanner.sources.protocol import Entry
from scanner.workers.interrupts import ctrl_c_held
from scanner.workers.pool import NO_WORKER, Pool
from scanner.workers.queue import JOBS_AHEAD_PER_READER, Priority
from scanner.workers.supervisor import CRASHED, OUT_OF_MEMORY, STALLED
from tests.scanner.drives import changed, forking
from tests.scanner.scripts import script_step
from tests.scanner.watch.daemons import until

pytestmark = forking
FACT = Fact("PERSON", "", "A***", "ab", "person", "", "", 1, "line 1", 0.5)
kept = []


def act(job, *_, **__):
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
    return lambda options=(), **keys: closing(
        Pool(changed(settings, **keys), Key(), LocalSource(60), work=act, **dict(options))
    )


def read_one(pool, path):
    [(_, result)] = chain.from_iterable(pool.read_all([Job(Entry(path))]))
    return result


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


def test_a_hanging_file_holds_up_no_other(pool):
    with pool(workers=2) as two:
        results = two.read_all(Job(Entry(path)) for path in [*tiny(300), "hang", *tiny(300)])
        read = list(islice(chain.from_iterable(results), 600))
    assert {result.status for _, result in read} == {Status.SCANNED}


@pytest.mark.parametrize(("workers", "first"), [(1, "small"), (2, "large")])
def test_large_files_come_first_only_where_others_can_pass_them(pool, monkeypatch, workers, first):
    monkeypatch.setattr("scanner.workers.pool._Feeder.run", lambda *_: None)
    with pool(workers=workers) as idle:
        jobs = [Job(Entry(name, size=1)) for name in ("best", "next", "small")]
        results = idle.read_all([*jobs, Job(Entry("large", size=10**9))])
        next(results)
        first_half = idle.lane.take(2, 0)
        assert [task.path for task in first_half] == ["best", "next"]
        idle.lane.queue.deliver([(task, Result(Status.SCANNED)) for task in first_half])
        next(results), next(results)
        assert idle.lane.take(1, 0)[0].path == first


def test_a_trickle_of_jobs_starts_one_worker(pool):
    with pool(workers=4) as four:
        processes = set()
        for path in tiny(5):
            until(lambda: len(four.lane.idle), four.size)
            processes.add(read_one(four, path).format)
    assert len(processes) == 1


def test_an_idle_worker_ends_and_another_starts_when_needed(pool):
    with pool({"idle_seconds": 0.05}) as one:
        first = int(read_one(one, "tiny").format)
        until(lambda: psutil.pid_exists(first), False)
        assert read_one(one, "tiny").status == Status.SCANNED


def test_reading_goes_on_between_results_but_only_so_far_ahead(pool, drive):
    (drive / "a").touch()
    paths = [*tiny(1500), f"meet {drive}/b", *tiny(3000)]
    with pool() as one:
        results = one.read_all(Job(Entry(path)) for path in paths)
        next(results)
        until((drive / "b").exists)
        assert one.lane.queue.count_released(Priority.BULK) == JOBS_AHEAD_PER_READER


@pytest.mark.parametrize("is_held", [True, False])
def test_results_that_wait_are_given_after_ctrl_c(pool, drive, is_held):
    paths, read = [f"meet {drive}/a", "tiny"], []
    holding = ctrl_c_held() if is_held else nullcontext(lambda: False)
    with pool() as one, pytest.raises(KeyboardInterrupt), holding as is_stopped:

        def press_once_two_results_wait():
            if [path.name for path in drive.iterdir()] == ["a"]:
                (drive / "b").touch()
                until(lambda: len(one.lane.queue._finished), 2)
                signal.raise_signal(signal.SIGINT)
            return is_stopped()

        for batch in one.read_all((Job(Entry(p)) for p in paths), press_once_two_results_wait):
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


def test_a_worker_that_cannot_start_fails_a_watchers_job_and_ends_a_scan(pool, monkeypatch):
    with pool({"keeps_going": True}) as one:
        with monkeypatch.context() as broken:
            broken.setattr("scanner.workers.worker.load_detector", lambda _: os._exit(1))
            assert read_one(one, "tiny").reason == NO_WORKER
            with pool() as other, pytest.raises(OSError, match="cannot start a worker"):
                failures(other, tiny(3))
        assert read_one(one, "tiny").status == Status.SCANNED


def test_a_result_crosses_a_pipe_unchanged():
    result = CopyResult(Status.PARTIAL, facts=[FACT], values=3)
    crossed = pickle.loads(pickle.dumps(result))
    assert crossed == result
    assert crossed.facts[0].masked == "A***"
