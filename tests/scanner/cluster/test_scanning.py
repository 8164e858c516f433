import os
import shutil
import signal
import sqlite3
import threading
from contextlib import ExitStack, closing, suppress

import distributed
import pytest

from dbs.index.records import Fact
from matchers.tagger.folder import CONTEXT, SHIPPED_MODEL
from scanner import Settings, scan
from scanner.keys import Key, read_key
from scanner.reading.jobs import Job, Result
from scanner.sources.local.source import LocalSource
from scanner.sources.protocol import Entry
from scanner.workers.cluster.connection import WorkerLostError
from scanner.workers.cluster.executor import KILLED, Cluster
from scanner.workers.cluster.handshake import code_prints, data_prints, first_difference
from scanner.workers.queue import JobQueue, Priority
from scanner.workers.supervisor import CRASHED, OUT_OF_MEMORY, STALLED
from tests.scanner.cluster.clusters import CHECKOUT, end, free_port, spawned_by, until
from tests.scanner.drives import OnPlanned, changed, overwrite_unnoticeably, write
from tests.scanner.samples import CARD, EXAMPLE_DRIVE, HIGH, LOW, MEDIUM

VIEWS = ("documents ORDER BY path", "findings ORDER BY path, label, fingerprint")


@pytest.fixture(scope="module")
def cluster(new_cluster):
    cluster = new_cluster()
    cluster.nannies = [cluster.add_worker(threads=2), cluster.add_worker()]
    with distributed.Client(cluster.address, set_as_default=False) as cluster.client:
        yield cluster


@pytest.fixture
def on_cluster(cluster, settings):
    until(lambda: len(cluster.client.nthreads()) == 2)
    return changed(settings, cluster=cluster.address)


def notes(number):
    return {f"notes/{n}.txt": (HIGH, LOW, MEDIUM)[n % 3] + str(n) for n in range(number)}


def views(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.row_factory = sqlite3.Row
        rows = [row for view in VIEWS for row in connection.execute(f"SELECT * FROM {view}")]
    return [dict(row) for row in rows]


def while_at_the_gate(drive, action):
    """The scan cannot end before the action has. It is given the worker that waits."""

    def act():
        reached = drive.parent / "reached"
        try:
            action(int(until(lambda: reached.exists() and reached.read_text())))
        finally:
            (drive.parent / "opened").touch()

    write(drive, {"gate.txt": f"{HIGH} gate"})  # a copy of another file would not be read
    threading.Thread(target=act, daemon=True).start()


def test_with_a_worker_killed_the_index_is_that_of_a_local_scan_and_dask_holds_nothing(
    cluster, on_cluster, drive, tmp_path, caplog
):
    shutil.copytree(EXAMPLE_DRIVE / "hr", drive / "hr")
    write(drive, {**notes(200), "Helen Marsh.txt": HIGH, os.fsdecode(b"caf\xe9.txt"): LOW})
    (drive / "link.txt").symlink_to(drive / "gate.txt")
    own = {"allow": {"words": ["Brandreth"]}, "ocr": False, "workers": None}
    stated = Settings(**dict(on_cluster) | own)
    while_at_the_gate(drive, lambda worker: os.kill(worker, signal.SIGKILL))
    scan(drive, stated)
    assert "lost worker tcp://127.0.0.1" in caplog.text
    assert not [each for n in cluster.nannies for w in spawned_by(n) for each in spawned_by(w)]
    scan(drive, changed(stated, cluster=None, workers=1, db=tmp_path / "local.db"))
    assert views(stated.db) == views(tmp_path / "local.db")

    state = cluster.client.run_on_scheduler
    until(lambda: state(lambda dask_scheduler: len(dask_scheduler.tasks)) == 0)
    assert state(lambda dask_scheduler: dask_scheduler.n_tasks) < 200  # not one a file
    secret, logs = read_key(stated.key_file).secret, cluster.logs()
    assert b"DEBUG" in logs
    for value in ("Marsh", "Brandreth", CARD, secret.hex(), repr(secret)[2:-1], str(drive)):
        assert value.encode() not in logs


def test_workers_tell_an_edit_from_new_permissions(on_cluster, drive, levels):
    margin = "\n" * 10_000
    write(drive, dict.fromkeys(["a.txt", "b.txt"], margin + LOW.ljust(200) + margin))
    scan(drive, on_cluster)
    overwrite_unnoticeably(drive / "a.txt", margin + HIGH.ljust(200) + margin)
    for path in drive.iterdir():
        path.chmod(0o400)
    assert (scan(drive, on_cluster).read, levels()) == (1, {"a.txt": "high", "b.txt": "low"})


def test_a_file_that_kills_workers_takes_no_other_with_it(on_cluster, drive, outcomes, sql):
    write(drive, {**notes(20), "notes/1 Anna Berg killer.txt": LOW})
    scan(drive, on_cluster)
    unread = [row for row in outcomes() if row[0] != "scanned"]
    assert unread == [("failed", None, KILLED)]
    assert len(outcomes()) == 21
    assert sql("SELECT masked FROM findings WHERE source = 'file name'") == [("A*** B***",)]


def test_workers_that_are_lost_at_each_admission_end_the_scan(on_cluster, drive, monkeypatch):
    write(drive, {"a.txt": HIGH})

    def lose(*_):
        raise WorkerLostError

    monkeypatch.setattr("scanner.workers.cluster.connection.WorkerConnection.greet", lose)
    with pytest.raises(OSError, match="no usable worker joined"):
        scan(drive, changed(on_cluster, cluster_wait=0.1))


def test_a_file_that_was_listed_twice_is_read_once(on_cluster, drive):
    write(drive, {"a.txt": HIGH})
    with (
        closing(LocalSource(60)) as source,
        closing(Cluster(on_cluster, Key(), source, False, JobQueue().lane(Priority.BULK))) as pool,
    ):
        batches = pool.read_all([Job(*source.stat([str(drive / "a.txt")]))] * 8)
        assert [result.status for batch in batches for _, result in batch] == ["scanned"]


def test_limits_ocr_and_files_that_change_fare_as_in_a_local_scan(
    on_cluster, drive, outcomes, caplog
):
    pytest.importorskip("rapidocr")
    bad = {"a.script": "crash", "b.script": "hang", "c.script": "swell"}
    write(drive, {**bad, "d.script": f"picture: {HIGH}", "e.txt": LOW, "f.txt": LOW})

    def change():
        write(drive, {"e.txt": MEDIUM})
        (drive / "f.txt").unlink()

    limited = changed(on_cluster, stall_timeout=2, worker_memory=150, read_rate=50)
    scan(drive, limited, OnPlanned(change))
    assert outcomes() == [
        *(("failed", None, why) for why in (CRASHED, STALLED, OUT_OF_MEMORY)),
        ("scanned", "high", None),
        ("scanned", "medium", None),
        ("failed", None, "cannot be read: No such file or directory"),
    ]
    assert "refused" not in caplog.text


def test_workers_that_join_later_are_refused_too(
    cluster, on_cluster, drive, tmp_path, levels, caplog
):
    other = tmp_path / "other"
    for package in ("dbs", "extractors", "matchers", "scanner"):
        shutil.copytree(CHECKOUT / package, other / package, copy_function=os.symlink)
    (other / "matchers/declarations/more.toml").touch()
    (names := tmp_path / "names.txt").write_text("Acme\n")
    ports, joined = [free_port() for _ in range(3)], []

    def join(port, contact="127.0.0.1", **environment):
        at = ["--listen-address", f"tcp://127.0.0.1:{port}"]
        at += ["--contact-address", f"tcp://{contact}:{port}"]
        joined.append(cluster.add_worker("--no-nanny", listening=at, **environment))

    def join_three(_):
        names.write_text("Acme\nBolt\n")
        join(ports[0], PYTHONPATH=f"{other}{os.pathsep}{CHECKOUT}")
        join(ports[1])
        join(ports[2], contact="0.0.0.0")  # its own socket, by an address that is not loopback
        until(lambda: caplog.text.count("is refused") == 3)

    while_at_the_gate(drive, join_three)
    try:
        scan(drive, Settings(**dict(on_cluster) | {"lists": {"firms": {"file": names}}}))
    finally:
        for worker in joined:
            end(worker)
    assert levels() == {"gate.txt": "high"}
    differs = "its Drivesift differs from this one in matchers/declarations/more.toml"
    assert f"127.0.0.1:{ports[0]} is refused: {differs}" in caplog.text
    assert f"127.0.0.1:{ports[1]} is refused: its list {names} differs" in caplog.text
    assert f"0.0.0.0:{ports[2]} is refused: workers are sent the key" in caplog.text


def test_the_code_of_all_that_travels_is_compared():
    travelling = (Key, Settings, Job, Entry, Result, Fact)
    assert {f"{each.__module__.replace('.', '/')}.py" for each in travelling} <= set(code_prints())


def test_a_model_folder_with_other_files_is_named_as_the_difference(tmp_path):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model", copy_function=os.symlink)
    ours = data_prints(Settings(model=model))
    assert not first_difference(ours, data_prints(Settings(model=model)))
    (model / CONTEXT).unlink()
    assert first_difference(ours, data_prints(Settings(model=model))) == f"model {model}"


def test_workers_that_see_another_tree_or_none_record_nothing(
    cluster, on_cluster, drive, tmp_path, outcomes, caplog
):
    write(drive, {"a.txt": HIGH, "b.txt": HIGH})
    shutil.copytree(drive, tmp_path / "copy")  # with the same sizes and modification times
    ours = str(drive)

    def mount(theirs):
        from scanner.sources.local import entries

        file_at = entries.file_at
        entries.file_at = lambda path: file_at(path.replace(ours, theirs))

    for worker, tree in zip(cluster.client.nthreads(), ("copy", "nothing"), strict=True):
        cluster.client.run(mount, str(tmp_path / tree), workers=[worker])
    with pytest.raises(OSError, match=r"every worker .* is refused"):
        scan(drive, on_cluster)
    assert not [row for row in outcomes() if row[0] in ("scanned", "failed")]
    assert ".txt has another size or time" in caplog.text
    assert ".txt is not there" in caplog.text


def test_a_file_that_kills_the_last_worker_is_failed(cluster, on_cluster, drive, outcomes):
    write(drive, {**notes(20), "notes/z killer.txt": LOW})
    with ExitStack() as stack:
        for nanny in cluster.nannies:  # so that no worker comes back
            nanny.suspend()
            stack.callback(nanny.resume)
        with suppress(OSError):  # if files that were lost with it still waited for their turn
            scan(drive, changed(on_cluster, cluster_wait=0.1))
        assert not cluster.client.nthreads()
    assert [row for row in outcomes() if row[0] != "scanned"] == [("failed", None, KILLED)]


def test_workers_read_a_server_with_the_scans_own_login(cluster, on_cluster, smb_share, levels):
    write(smb_share.disk, {"a.txt": HIGH, "b.txt": LOW})
    scan(smb_share.root, on_cluster)
    assert levels() == {"a.txt": "high", "b.txt": "low"}
    assert b"hunter2" not in cluster.logs()
