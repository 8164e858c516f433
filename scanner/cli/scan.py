"""`drivesift scan`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.options import (
    Database,
    Exclude,
    KeyFile,
    Model,
    ReadRate,
    SettingsFile,
    Workers,
    index_of,
)
from scanner.cli.output import Exit, despite_closed_output
from scanner.display import printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner import Summary


class FailOn(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    UNREAD = "unread"


@despite_closed_output()
def scan(
    # As text, since typer would look at a path, and hang if its mount does not answer.
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Folders and files.")],
    db: Database = None,
    workers: Workers = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Read on the workers of this Dask scheduler."),
    ] = None,
    ocr: Annotated[
        bool | None,
        typer.Option("--ocr/--no-ocr", help="Read pictures and scans, or leave them unread."),
    ] = None,
    exclude: Exclude = None,
    read_rate: ReadRate = None,
    model: Model = None,
    fail_on: Annotated[
        list[FailOn] | None,
        typer.Option(help="Exit with 1 if a file has this level or a higher one, or is unread."),
    ] = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Then write a report: .html, .xlsx, .csv or .json."),
    ] = None,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Only count the files and tell how long it takes.")
    ] = False,
) -> None:
    """Audit once. The next run reads only what changed."""
    from scanner.cli.scan_display import print_estimate, print_summary, progress_bar

    if estimate and (report or fail_on or cluster):
        raise UsageError("--estimate cannot be used with --report, --fail-on or --cluster")
    index = index_of(
        settings_file,
        db=db,
        workers=workers,
        cluster=cluster,
        model=model,
        key_file=key_file,
        ocr=ocr,
        exclude=exclude or None,
        read_rate=read_rate,
    )
    if estimate:
        with progress_bar() as progress:
            found = index.estimate(paths, progress)
        print_estimate(found)
        return
    if report:
        from scanner.report.destination import check_destination
        from scanner.selection import Selection

        check_destination(report)
    with progress_bar() as progress:
        if index.settings.cluster:
            _prepare_for_cluster(index.settings.cluster)
        summary = index.scan(paths, progress)
    print_summary(summary, index.settings.db)
    if report:
        index.write_report(report, Selection(folders=summary.roots))
        print(f"Report: {printable(str(report))}")
    if any(_is_met(condition, summary) for condition in fail_on or ()):
        raise typer.Exit(Exit.FAIL_ON_MET)
    if summary.outages:
        raise typer.Exit(Exit.UNFINISHED)


def _prepare_for_cluster(address: str) -> None:
    import logging

    from scanner.sync.scan import check_cluster

    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("scanner"))  # Dask tells the same in pages of tracebacks
    logging.basicConfig(format="drivesift: %(message)s", handlers=[handler])
    check_cluster(address)


def _is_met(condition: FailOn, summary: "Summary") -> bool:
    totals = summary.totals
    if condition == FailOn.UNREAD:
        return bool(totals.unread or totals.incomplete or summary.unlisted or summary.outages)
    if condition == FailOn.LOW and totals.dismissed_but_low:
        return True
    levels = [FailOn.LOW, FailOn.MEDIUM, FailOn.HIGH]
    return any(
        totals.levels.get(level, 0) > totals.approved.get(level, 0)
        for level in levels[levels.index(condition) :]
    )
