"""`drivesift request`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.find import StaffList, Values, asked_values, print_staff_fitting
from scanner.cli.not_searched import print_not_searched
from scanner.cli.options import (
    Database,
    KeyFile,
    Model,
    NoOcr,
    SettingsFile,
    Workers,
    index_of,
    paths_in,
)
from scanner.cli.output import Exit, despite_closed_output, print_table
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner.requests.erasure import Erasure
    from scanner.requests.package import Package

MOST_SHOWN = 10  # of each kind of check


@despite_closed_output()
def request(
    values: Values = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for the package.")
    ] = None,
    erased: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Check that the person is gone from this package's files."
        ),
    ] = None,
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
    """Copy one person's data, without anyone else's. Or check an erasure."""
    ocr = False if no_ocr else None
    index = index_of(settings_file, db=db, key_file=key_file, model=model, workers=workers, ocr=ocr)
    if erased and not out:
        _report_erasure(index.check_erasure(asked_values(values), _originals(erased), staff=staff))
        return
    if erased or not out:
        raise UsageError("give either --out for a package, or --erased to check an erasure")
    package = index.request(
        asked_values(values), out, staff=staff, confirmed=confirm or (), any_language=any_language,
        progressed=_show_progress,
    )  # fmt: skip
    print_staff_fitting(package.staff_fitting)
    _print_package(package)


def _originals(package: Path) -> list[str]:
    from scanner.requests.package import FOR_OFFICER, PATH_COLUMNS

    if not (lists := package / FOR_OFFICER).is_dir():
        raise UsageError(f"{package} is not a package; give the folder that --out named")
    return [path for name, key in PATH_COLUMNS.items() for path in paths_in(lists / name, key)]


def _print_package(package: "Package") -> None:
    from scanner.requests.package import FILES, SHARED, TO_CHECK

    copies = [each for each in package.files if each.copy]
    print(printable(f"For the subject: {counted(len(copies), 'file')} in {package.for_subject}"))
    print("Read them before you send them. Send nothing else.\n")
    shared = sum(bool(each.before_erasing) for each in package.files)
    print(printable(f"For you, in {package.for_officer}:"))
    print(f"{FILES} lists {counted(len(package.files) - shared, 'original')} about them alone.")
    print(f"{SHARED} lists {shared:,} that must not be erased whole, and what to do about each.")
    if not package.to_check:
        return
    print(f"{TO_CHECK} lists these, which you must check:\n")
    counts, rows = Counter[str](), []
    for each in package.to_check:
        counts[each.kind] += 1
        if counts[each.kind] <= MOST_SHOWN:
            rows.append((each.kind, printable(each.path), printable(each.reason)))
    rows += ((k, f"and {n - MOST_SHOWN:,} more", "") for k, n in counts.items() if n > MOST_SHOWN)
    print_table(["check", "file", "reason"], sorted(rows, key=lambda row: [*counts].index(row[0])))


def _report_erasure(erasure: "Erasure") -> None:
    print_staff_fitting(erasure.found.staff_fitting)
    print(f"Erased from {counted(len(erasure.erased), 'listed file')}.")
    if erasure.remaining:
        print("The erasure is not complete:\n")
        print_table(["file", "why"], [(printable(path), why) for path, why in erasure.remaining])
    else:
        print("At the last scan, no file that could be read had a sure match.")
    if weaker := erasure.found.weaker:
        print(f"Weaker matches are in {counted(len(weaker), 'file')}; `drivesift find` lists them.")
    print()
    print_not_searched(erasure.found)
    if erasure.remaining:
        raise typer.Exit(Exit.FAIL_ON_MET)


def _show_progress(files: int) -> None:
    if sys.stderr.isatty():
        print(counted(files, "file"), end="\r", file=sys.stderr)
