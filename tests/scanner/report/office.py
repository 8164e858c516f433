"""A small drive with something for every section of the report."""

import io
import os

import openpyxl

from tests.scanner.drives import write
from tests.scanner.samples import CARD, HIGH, LOW, MEDIUM, NONE

UNREADABLE = bytes(range(256)) * 4


def furnish(drive):
    book, packed = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = NONE
    hidden = book.create_sheet("Old")
    hidden["A1"], hidden.sheet_state = HIGH, "hidden"
    book.save(packed)
    write(
        drive,
        {
            "hr/lease.txt": MEDIUM,
            "hr/copy of lease.txt": MEDIUM,
            "hr/minutes.txt": LOW,
            "hr/scan.bin": UNREADABLE,
            "sales/ordre payé.txt": HIGH,
            "sales/refund.txt": f"Refund to card number {CARD}, as we agreed last week.\n",
            "sales/prices.xlsx": packed.getvalue(),
            "works/pump.txt": NONE,
            "works/pumppu.txt": "Pumppu tarkastetaan viikoittain, suodatin vaihdetaan keväällä.\n",
        },
    )
    os.utime(drive / "sales/refund.txt", (1e9, 1e9))
