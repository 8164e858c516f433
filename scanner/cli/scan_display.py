"""Shows the progress bar of `scan` while it runs, and its summary at the end."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console
from rich.text import Text

from dbs.index.address import Address
from scanner.cli.colours import LEVEL_STYLES, Output
from scanner.display import counted, printable
from scanner.sources.protocol import Entry
from scanner.sync.scan import Progress, Summary

# For the estimate, a file costs its size and a little more, but pictures make big files cheap.
LEAST_COST, MOST_COST = 2_000, 5_000_000
REASONS_SHOWN = 3
FOLDERS_SHOWN = 10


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
        self._planned = self._finished = cost = 0
        for entry in entries:
            self._planned += 1
            cost += _cost(entry)
        self._display.reset(self._task, description=self._doing, total=cost)

    def finished(self, entry: Entry) -> None:
        self._finished += 1
        description = f"{self._doing}: {self._finished:,} of {counted(self._planned, 'file')}"
        self._display.update(self._task, description=description, advance=_cost(entry))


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


def _cost(entry: Entry) -> int:
    return min(LEAST_COST + entry.size, MOST_COST)
