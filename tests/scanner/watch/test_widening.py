from scanner import Index
from tests.scanner.drives import write
from tests.scanner.samples import HIGH, MEDIUM
from tests.scanner.watch.daemons import until


def test_opening_a_folder_alerts_and_ends_its_files_dismissals(start, open_drive, settings):
    write(open_drive, {"hr/lease.txt": MEDIUM, "hr/order.txt": HIGH})
    (open_drive / "hr").chmod(0o700)
    daemon = start(root=open_drive).caught_up()
    Index(settings).dismiss(open_drive / "hr/lease.txt")
    (open_drive / "hr").chmod(0o755)
    expected = [("flagged", "lease.txt"), ("summary", ""), ("widened", "order.txt")]
    until(lambda: sorted(daemon.events()), expected)
    daemon.stop()
