"""Makes `index.sql` and `key` with the first release, commit 0d5dddf.

    python tests/scanner/released/make_index.py CHECKOUT_OF_THAT_COMMIT

It needs Linux and the right to create /srv/share, which it removes again. The people are invented.
"""

import base64
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
ROOT = Path("/srv/share")
MODIFIED = 1_700_000_000

OWN_CARD = "4916 3385 0608 2832"
STAFF = "Tenant: Helen Marsh\nDate of birth: 14 March 1986\nHome address: 12 Alder Road, Leeds\n"
NOTE = "The pump is checked every week and the filter is changed in spring.\n"


def payment(name, card):
    return f"{name} pays by card number {card}.\n"


def encoded(text):
    """The first release did not decode this."""
    return f"The message was:\n{base64.b64encode(text.encode()).decode()}\n"


FILES = {
    "hr/staff.txt": STAFF,
    "public/staff copy.txt": STAFF,
    "samples/order.txt": payment("Owen Tindall", "5425 2334 3010 9903")
    + encoded(payment("Maud Pellow", "4012 8888 1234 5672")),
    "samples/Gareth Lowther 4556 7375 8689 9855.txt": NOTE,
    "samples/readme.txt": NOTE + encoded(payment("Ivor Quayle", "4485 2757 4230 8327")),
    "sales/invoice.txt": payment("Rhona Whitlock", OWN_CARD),
    f"sales/card {OWN_CARD}.txt": NOTE,
    "sales/Edith Jane Farrow.txt": NOTE,
    "sales/refund.txt": payment("Edith Farrow", "4539 1488 0343 6467"),
    "works/pump.txt": NOTE,
}


def furnish(root, names=FILES):
    """All is open to everyone but the folder `hr`."""
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).parent.chmod(0o700 if name.startswith("hr/") else 0o755)
        (root / name).write_text(FILES[name], "utf-8")
        (root / name).chmod(0o644)
        os.utime(root / name, (MODIFIED, MODIFIED))


def make_index(checkout, state):
    def command(*arguments):
        options = ["--db", state / "index.db", "--key-file", state / "key"]
        return [sys.executable, "-m", "scanner", *arguments, *options]

    def run(*arguments):
        subprocess.run(command(*arguments), **place, check=True)

    place = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}
    reading = [ROOT, "--workers", "1", "--no-ocr"]
    furnish(ROOT, FILES.keys() - {"public/staff copy.txt", "sales/refund.txt"})
    with subprocess.Popen(command("watch", *reading), **place, stdout=subprocess.PIPE) as watcher:
        watcher.stdout.readline()  # the summary; from then on, scans raise alerts
        watcher.terminate()
    for _ in range(2):
        run("dismiss", "--value", OWN_CARD, "--note", "our own card")
    run("dismiss", ROOT / "hr/staff.txt", "--note", "guarded")
    run("dismiss", ROOT / "samples", "--note", "invented customers")
    furnish(ROOT)
    (ROOT / "public/deleted copy.txt").write_text(STAFF, "utf-8")
    run("scan", *reading)
    (ROOT / "public/deleted copy.txt").unlink()
    run("scan", *reading)


if __name__ == "__main__":
    ROOT.mkdir(0o755)
    try:
        with TemporaryDirectory() as folder:
            make_index(Path(sys.argv[1]).resolve(), Path(folder))
            shutil.copyfile(Path(folder, "key"), HERE / "key")
            with closing(sqlite3.connect(Path(folder, "index.db"))) as index:
                (HERE / "index.sql").write_text("\n".join(index.iterdump()) + "\n", "utf-8")
    finally:
        shutil.rmtree(ROOT)
