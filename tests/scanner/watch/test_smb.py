"""A real watcher on a real Samba."""

from tests.scanner.drives import write
from tests.scanner.samples import HIGH, LOW, NONE
from tests.scanner.sources.samba import PASSWORD, running_samba
from tests.scanner.sources.smb.test_logins import NEW, wrong_passwords
from tests.scanner.watch.daemons import until


def test_a_watcher_outlasts_a_lost_server_and_a_new_password(start, levels, tmp_path):
    def store(password):
        file.write_text(f'["{samba.url()}"]\nuser = "auditor"\npassword = "{password}"\n')

    (file := tmp_path / "credentials.toml").touch(0o600)
    with running_samba({"hr": "", "it": ""}) as samba:
        samba.run("pdbedit", "--account-policy", "bad lockout attempt", "--value", "100")
        write(samba.disk, {"hr/a.txt": LOW, "it/b.txt": NONE})
        store(PASSWORD)
        daemon = start(root=samba.url(), more=f"credentials = '{file}'\n").caught_up()
        samba.write("it/new/c.txt", HIGH)
        until(lambda: ("flagged", "c.txt") in daemon.events())

        samba.kill()
        until(lambda: daemon.said("Connection refused; its rows are kept"))
        write(samba.disk, {"hr/a.txt": HIGH})
        samba.set_password("auditor", NEW)
        samba.start()
        until(lambda: daemon.said("the user or password is wrong; its rows are kept"))
        samba.write("hr/d.txt", LOW)
        assert levels() == {"a.txt": "low", "b.txt": "none", "c.txt": "high"}
        assert wrong_passwords(samba) == 1

        store(NEW)
        until(levels, {"a.txt": "high", "b.txt": "none", "c.txt": "high", "d.txt": "low"})
        daemon.stop()
        assert PASSWORD not in daemon.log() and NEW not in daemon.log()
