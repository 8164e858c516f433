"""How many workers the process that writes the index keeps up with.

    python -m benchmarks.writer DATA/drive
    python -m benchmarks.writer DATA/drive --db postgresql://user@%2Frun%2Fpostgresql/empty

A folder's files are read once. Their results are then unpickled and stored over and over, under
new paths and with new hashes, as if workers had sent them. The figure is the CPU time that reading
took, divided by the time that storing took. A server that is reached by a Unix socket counts
with its CPU time.
"""

import argparse
import pickle
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
import sqlalchemy as sa

from dbs.index.records import SearchKeys
from scanner.detection import load_detector
from scanner.reading.jobs import Job, Result
from scanner.reading.throttle import Pace
from scanner.settings import Settings
from scanner.sync.loop import Sync
from scanner.sync.session import Session, open_session
from scanner.workers.pool import read_and_score
from scanner.workers.queue import Task


class Recording(NamedTuple):
    results: list[tuple[Job, Result]]
    cpu_seconds: float


def record(session: Session, folder: Path) -> Recording:
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file())
    jobs = [Job(entry) for entry in session.source.stat(paths) if entry]
    load_detector(session.settings)
    started = time.process_time()
    arguments = session.settings, session.key, Pace(), session.source
    policy = session.settings.full_policy()
    results = [(job, read_and_score(job, *arguments, policy=policy)) for job in jobs]
    return Recording(results, time.process_time() - started)


def _renewed(job: Job, result: Result, number: int) -> tuple[Task, Result]:
    """Give the same result for another path and other values."""
    bits = random.Random(number).getrandbits(63)

    def hashed(fingerprint: str) -> str:
        return f"{int(fingerprint[:16], 16) ^ bits << 1:016x}{fingerprint[16:]}"

    facts = [fact._replace(fingerprint=hashed(fact.fingerprint)) for fact in result.facts]
    batches = tuple(
        SearchKeys.pack((label, key ^ bits, place) for label, key, place in batch)
        for batch in result.keys.unpacked()
    )
    keys, digest = replace(result.keys, batches=batches), result.digest and hashed(result.digest)
    entry = job.entry._replace(path=f"/{number}{job.entry.path}")
    return Task(Job(entry)), replace(result, facts=facts, keys=keys, digest=digest)


def _cpu_clock(engine: sa.Engine) -> Callable[[], float]:
    if engine.dialect.name == "sqlite" or not _is_local(engine):
        return time.process_time
    with engine.begin() as connection:
        server = psutil.Process(connection.scalar(sa.select(sa.func.pg_backend_pid())))
    return lambda: time.process_time() + sum(server.cpu_times()[:2])


def _is_local(engine: sa.Engine) -> bool:
    with engine.begin() as connection:
        return connection.scalar(sa.text("SELECT inet_client_addr() IS NULL")) is True


def replay(session: Session, recording: Recording, rounds: int) -> Iterator[str]:
    sync, cpu_clock = Sync(session, "scan"), _cpu_clock(session.engine)
    seconds = cpu_seconds = 0.0
    for number in range(rounds):
        sent = pickle.dumps([_renewed(*each, number) for each in recording.results])
        started, cpu_started = time.monotonic(), cpu_clock()
        sync.store(pickle.loads(sent))
        seconds += time.monotonic() - started
        cpu_seconds += cpu_clock() - cpu_started
    results = [result for _, result in recording.results]
    facts = sum(len(result.facts) for result in results)
    keys = sum(len(batch) for result in results for batch in result.keys.unpacked())
    reading = recording.cpu_seconds * rounds
    yield (
        f"{rounds:,} times {len(results):,} files, {facts:,} facts and {keys:,} search keys, "
        f"read in {recording.cpu_seconds:.1f} CPU-seconds"
    )
    yield (
        f"{session.engine.dialect.name}: {1000 * cpu_seconds / rounds / len(results):.3f} ms of "
        f"CPU a file, enough for {reading / cpu_seconds:.0f} workers; "
        f"by the clock {reading / seconds:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--db", help="the URL of an empty PostgreSQL database")
    parser.add_argument("--rounds", type=int, default=20)
    given = parser.parse_args()
    with TemporaryDirectory() as state:
        db = given.db or Path(state, "index.db")
        settings = Settings(db=db, key_file=Path(state, "key"), ocr=False)
        with open_session(given.folder, settings, "scan") as session:
            print(*replay(session, record(session, given.folder.resolve()), given.rounds), sep="\n")


if __name__ == "__main__":
    main()
