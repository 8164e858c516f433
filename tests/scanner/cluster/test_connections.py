import shutil
import signal
import socket
import subprocess
import sys

import pytest

from scanner import Settings, UsageError, load_settings, scan
from scanner.network_addresses import is_private
from tests.scanner.cluster.clusters import spawned_by, until
from tests.scanner.drives import changed, write
from tests.scanner.samples import HIGH, LOW


@pytest.mark.parametrize(
    "address",
    [
        "tcp://192.0.2.7:8786",
        "tcp://0.0.0.0:8786",
        "tcp://[2001:db8::7]:8786",
        "tcp://localhost.example:8786",
        "tcp://127.0.0.1.example:8786",
        "tcp://127.0.0.1:1@example:8786",
        "tcp://:8786",
        "ws://127.0.0.1:8786",
        "scheduler.example:8786",
    ],
)
def test_the_key_goes_to_no_address_without_tls_but_loopback(address):
    assert not is_private(address)
    with pytest.raises(UsageError, match=r"^cluster: .*tls://HOST:PORT"):
        load_settings(cluster=address)


@pytest.mark.parametrize("address", ["tcp://127.0.0.2:1", "tcp://[::1]:1", "tls://a.example:8786"])
def test_loopback_and_tls_are_allowed(address):
    assert Settings(cluster=address).cluster == address


def test_nothing_is_connected_to_before_the_checks(drive, settings, monkeypatch):
    pytest.importorskip("distributed")
    write(drive, {"a.txt": LOW})
    with socket.create_server(("127.0.0.1", 0)) as ours:
        port = ours.getsockname()[1]
        with pytest.raises(UsageError, match="workers are sent the key"):
            scan(drive, changed(settings, cluster=f"tcp://127.1:{port}"))
        with pytest.raises(UsageError, match="needs certificates"):
            scan(drive, changed(settings, cluster=f"tls://127.0.0.1:{port}"))
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(UsageError, match=r"install drivesift\[cluster\]"):
            scan(drive, changed(settings, cluster=f"tcp://127.0.0.1:{port}"))
        ours.setblocking(False)
        with pytest.raises(BlockingIOError):
            ours.accept()


def test_a_scheduler_that_does_not_answer_is_named(drive, settings, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("scanner.workers.cluster.connection.CONNECT_SECONDS", 0.2)
    write(drive, {"a.txt": LOW})
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OSError, match=f"cannot reach the scheduler at {address}"):
            scan(drive, changed(settings, cluster=address))


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """Dask's settings, for this process's children. One certificate serves every role."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    certificate, key = tmp_path / "cluster.pem", tmp_path / "cluster.key"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TLS__CA_FILE", str(certificate))
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{role}__CERT", str(certificate))
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{role}__KEY", str(key))


def test_over_tls_every_end_of_a_scan_is_told_and_keeps_finished_work(
    tls, new_cluster, command, drive, settings, levels, tmp_path
):
    cluster = new_cluster("--protocol", "tls")
    reached = tmp_path / "reached"

    def start():
        reached.unlink(missing_ok=True)
        line = command("scan", drive, "--cluster", cluster.address)
        return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def stopped_by(action, name):
        write(drive, {name: HIGH, "gate.txt": LOW})  # a reader's first file is answered at once
        with start() as scanning:
            try:
                until(lambda: reached.exists() and levels().get(name))
                action(scanning)
                errors = scanning.communicate(timeout=120)[1]
            finally:
                scanning.kill()
        until(lambda: not spawned_by(worker))
        return scanning.returncode, errors

    write(drive, {"a.txt": HIGH})
    file = tmp_path / "settings.toml"
    stated = file.read_text("utf-8")
    file.write_text(f"{stated}cluster_wait = 0.1", "utf-8")
    with start() as alone:
        assert f"no usable worker joined {cluster.address}" in alone.communicate(timeout=120)[1]
    assert alone.returncode == 3
    file.write_text(stated, "utf-8")

    worker = cluster.add_worker("--no-nanny")
    interrupted = stopped_by(lambda scanning: scanning.send_signal(signal.SIGINT), "a.txt")
    assert interrupted[0] == 3
    assert interrupted[1].endswith("drivesift: stopped; finished work is kept\n")
    assert levels()["a.txt"] == "high"

    def kill(scanning):
        scanning.kill()
        worker.send_signal(signal.SIGUSR1)

    assert stopped_by(kill, "b.txt") == (-signal.SIGKILL, "")

    lost = f"drivesift: lost the scheduler at {cluster.address}; finished work is kept\n"
    assert stopped_by(lambda _: cluster.scheduler.kill(), "c.txt") == (3, lost)
    assert levels().get("gate.txt") is None
