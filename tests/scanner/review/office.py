"""The files of a small invented drive."""

import os

from tests.scanner.samples import HIGH, LOW, MEDIUM, NONE

SCRIPT = "<img src=x onerror=alert(1)>"
ODD_NAME = f'{SCRIPT}"{{{{7}}}}&%41#\n\\x41\udcff.txt' if os.name == "posix" else "&%41#{{7}}.txt"
STAFF = "Name,Date of birth,Remark\n" + "".join(
    f"Helen Marsh,{day} March {year},lamp type XK4471\n"
    for year in (1985, 1986)
    for day in range(1, 21)
)
FILES = {
    "sales/order.txt": HIGH,
    "sales/copies/order.txt": HIGH,
    "sales/reminder.txt": NONE + HIGH,
    "hr/lease.txt": MEDIUM,
    "hr/staff.csv": STAFF,
    f"odd/{ODD_NAME}": f"{SCRIPT} </blockquote> Tom Ashby pays by card number 5409 1732 8841 6259.",
    "minutes.txt": LOW,
    "pump.txt": NONE,
    "blob.bin": bytes(range(256)) * 4,
}
