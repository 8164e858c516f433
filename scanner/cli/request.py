"""`drivesift request`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.find import StaffList, Values, asked_values, print_staff_fitting
from scanner.cli.options import Database, KeyFile, Model, NoOcr, SettingsFile, Workers, index_of
from scanner.cli.output import despite_closed_output, print_table
from scanner.display import counted, printable

if TYPE_CHECKING:
    from scanner.requests.package import Package

MOST_SHOWN = 10  # of each kind of check


@despite_closed_output()
def request(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the package.")],
    values: Values = None,
    staff: StaffList = None,
    confirm: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A weaker match that you found to be this person."),
    ] = None,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Copy files in unknown languages too.")
    ] = False,
    workers: Workers = None,
    no_ocr: NoOcr = False,
    model: Model = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Answer an access request: copy one person's data, without anyone else's."""
    ocr = False if no_ocr else None
    index = index_of(settings_file, db=db, key_file=key_file, model=model, workers=workers, ocr=ocr)
    package = index.request(
        asked_values(values), out, staff=staff, confirmed=confirm or (), any_language=any_language,
        progressed=_show_progress,
    )  # fmt: skip
    print_staff_fitting(package.staff_fitting)
    _print_package(package)


def _print_package(package: "Package") -> None:
    from scanner.requests.package import FILES, TO_CHECK

    copies = [each for each in package.files if each.copy]
    print(printable(f"For the subject: {counted(len(copies), 'file')} in {package.for_subject}"))
    print("Read them before you send them. Send nothing else.")
    print(printable(f"\nFor you: the originals are listed in {package.for_officer / FILES}"))
    if not package.to_check:
        return
    print(printable(f"Check these, which are listed in {package.for_officer / TO_CHECK}\n"))
    counts, rows = Counter[str](), []
    for each in package.to_check:
        counts[each.kind] += 1
        if counts[each.kind] <= MOST_SHOWN:
            rows.append((each.kind, printable(each.path), printable(each.reason)))
    rows += ((k, f"and {n - MOST_SHOWN:,} more", "") for k, n in counts.items() if n > MOST_SHOWN)
    print_table(["check", "file", "reason"], sorted(rows, key=lambda row: [*counts].index(row[0])))


def _show_progress(files: int) -> None:
    if sys.stderr.isatty():
        print(counted(files, "file"), end="\r", file=sys.stderr)
