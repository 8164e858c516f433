"""A small drive with something for every section of the report."""

import io
import os
from collections import defaultdict
from pathlib import Path

import openpyxl

from scanner import scan
from scanner.database import keyed_index
from scanner.sync.verdicts import adopt_policy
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


def hold_every_kind(drive, settings, sql):
    """Make an index with a file for each sort of fact that a rule names, a person's or a firm's.

    Give for each kind of data the names of the files that have it.
    """
    policy = settings.full_policy()
    sorts = [
        (rule.says, what, whose)
        for rule in policy.rules
        for what in rule.what
        for whose in rule.whose or ["private"]
    ]
    sorts += [(None, what, "organisation") for what in ("EMAIL", "PHONE", "ADDRESS", "IBAN")]
    names = [f"{'a long name ' * 15}{n % 6}/{n}.txt" for n in range(len(sorts))]
    write(drive, dict.fromkeys(names, NONE))
    scan(drive, settings)
    kinds = defaultdict(list)
    for name, (says, what, whose) in zip(names, sorts, strict=True):
        sql(
            """INSERT INTO _facts (file_id, number, label, kind, whose, masked, fingerprint, cue,
                                   people, occurrences, location, confidence)
            SELECT id, 99, ?, ?, ?, '***', ?, '', '', 1, '', 1 FROM _files WHERE path = ?""",
            *((what, "") if what.isupper() else ("MATTER", what)),
            *(whose, "ab" * 12, str(drive / name)),
        )
        kinds[says].append(Path(name).name)
    sql("DELETE FROM _properties WHERE name = 'policy'")
    with keyed_index(settings) as (engine, key), engine.begin() as connection:
        adopt_policy(connection, key, policy)
    return {says: sorted(names) for says, names in kinds.items() if says}
