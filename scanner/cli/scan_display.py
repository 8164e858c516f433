"""Shows the progress bar of `scan` while it runs, and its summary or estimate at the end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import progress
from rich.console import Console
from rich.filesize import decimal
from rich.text import Text

from dbs.index.address import Address
from scanner.cli.colours import LEVEL_STYLES, Output
from scanner.display import counted, printable
from scanner.sources.protocol import Entry
from scanner.sync.ranking import guess_seconds
from scanner.sync.scan import Progress, Summary

if TYPE_CHECKING:
    from scanner import Estimate

REASONS_SHOWN = 3
FOLDERS_SHOWN = 10
TYPES_SHOWN = 15
UNITS_OF_TIME = (("day", 86_400), ("hour", 3_600), ("minute", 60))


class Bar(Progress):
    def __init__(self, display: progress.Progress) -> None:
        self._display = display
        self._task = display.add_task("Listing", total=None)
        self._listed = self._planned = self._finished = 0
        self._doing = ""

    def listed(self, files: int) -> None:
        self._display.start()  # only now, or it would wipe out a prompt for a password
        self._listed += files
        self._display.update(self._task, description=f"Listing: {counted(self._listed, 'file')}")

    def planned(self, entries: Iterable[Entry], ocr: bool) -> None:
        self._display.start()
        self._doing = "OCR" if ocr else "Reading"
        self._planned = self._finished = 0
        cost = 0.0
        for entry in entries:
            self._planned += 1
            cost += self._cost(entry)
        self._display.reset(self._task, description=self._doing, total=cost)

    def finished(self, entry: Entry) -> None:
        self._finished += 1
        description = f"{self._doing}: {self._finished:,} of {counted(self._planned, 'file')}"
        self._display.update(self._task, description=description, advance=self._cost(entry))

    def _cost(self, entry: Entry) -> float:
        return 1 if self._doing == "OCR" else guess_seconds(entry)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield Progress()
        return
    display = progress.Progress(
        console=console, transient=True, refresh_per_second=4, speed_estimate_period=300
    )
    try:
        yield Bar(display)
    finally:
        display.stop()


def print_summary(summary: Summary, db: Address) -> None:
    console = Output()
    for line in _summary_lines(summary):
        console.print(line)
    console.print(Text(f"\nIndex: {printable(str(db))}"))


def _summary_lines(summary: Summary) -> Iterator[Text]:
    totals = summary.totals
    moved = f", {summary.moved:,} moved" if summary.moved else ""
    removed = f"; {summary.removed:,} gone since the last scan" if summary.removed else ""
    yield Text(
        f"{counted(totals.files, 'file')} "
        f"({summary.read:,} read now, {summary.unchanged:,} unchanged{moved}{removed})\n"
    )
    for level, style in LEVEL_STYLES.items():
        yield Text.assemble(f"{totals.levels.get(level, 0):>9,}  ", (level, style))
    yield Text(f"{sum(totals.unread.values()):>9,}  unread")
    for (status, reason), files in totals.unread.items():
        yield Text(f"{files:>16,}  {status}: {reason}")
    if totals.dismissed:
        yield Text(f"{totals.dismissed:>9,}  dismissed")
    if approved := sum(totals.approved.values()):
        yield Text(f"\nApproved in their place: {approved:,} of these files.")
    if totals.incomplete:
        which = "with a level or dismissed" if totals.dismissed else "with a level"
        yield Text(
            f"\nOf the files {which}, {totals.incomplete:,} "
            "could be read only in part, or not this time."
        )
    if summary.outages:
        yield Text("\nOutage. The rows of these are kept, and marked stale:", "bold")
        for place, why in summary.outages.items():
            yield Text(f"  {printable(place)}: {why}")
        yield Text("If the files are gone for good, `drivesift forget PATH` drops their rows.")
    if summary.unlisted:
        yield Text(f"\n{counted(len(summary.unlisted), 'folder')} could not be listed:", "bold")
        for folder, why in list(summary.unlisted.items())[:FOLDERS_SHOWN]:
            yield Text(f"  {printable(folder)}: {why}")
    if summary.skipped:
        yield Text("\nSkipped, and not read:", "bold")
    for (sort, why), number in summary.skipped.items():
        yield Text(f"  {counted(number, sort)}: {why}")
    if summary.excluded:
        yield Text(
            f"Earlier results of {counted(summary.excluded, 'excluded file')} are kept, and marked "
            "stale. `drivesift forget --excluded PATH` drops them."
        )
    if totals.worst:
        yield Text("\nThe worst files:", "bold")
    for path, verdict in totals.worst.items():
        grade = (f"{verdict.score:>5} {verdict.level:<6}", LEVEL_STYLES[verdict.level or "none"])
        yield Text.assemble(grade, f" {printable(path)}")
        yield from (
            Text(f"{'':13}{printable(reason)}") for reason in verdict.reasons[:REASONS_SHOWN]
        )


def print_estimate(estimate: "Estimate") -> None:
    console = Output()
    for line in _estimate_lines(estimate):
        console.print(Text(printable(line)))


def _estimate_lines(estimate: "Estimate") -> Iterator[str]:
    yield f"{counted(estimate.files, 'file')}, {decimal(estimate.bytes)}"
    yield ""
    rows = [(f".{ending}", *amount) for ending, amount in estimate.types.items() if ending]
    rows = rows[:TYPES_SHOWN]
    if others := estimate.files - sum(files for _, files, _ in rows):
        rows.append(("other", others, estimate.bytes - sum(size for *_, size in rows)))
    for name, files, size in rows:
        yield f"{files:>11,} {decimal(size):>10}  {name}"
    yield ""
    for why, number in estimate.skipped.items():
        yield f"Skipped, {number:,}: {why}"
    for folder, why in list(estimate.unlisted.items())[:FOLDERS_SHOWN]:
        yield f"Not counted: {folder}: {why}"
    if estimate.seconds is None:
        yield "No file of the sample could be read, so the time is not known."
        return
    workers = counted(estimate.workers, "worker")
    yield f"A first scan takes about {_duration(estimate.seconds)} with {workers}."
    if estimate.ocr_seconds:
        yield f"OCR then takes about {_duration(estimate.ocr_seconds)}; --no-ocr leaves it out."
    yield f"That is from a sample of {counted(estimate.sampled, 'file')}. Nothing was stored."


def _duration(seconds: float) -> str:
    """
    >>> _duration(0.2), _duration(100), _duration(9_000), _duration(500_000)
    ('1 second', '100 seconds', '2 hours', '6 days')
    """
    unit, size = next((each for each in UNITS_OF_TIME if seconds >= 2 * each[1]), ("second", 1))
    return counted(max(1, round(seconds / size)), unit)
