"""Time and memory of `report` in each format, and how quick its page is in Chromium.

    python -m benchmarks.report FOLDER [--files N] [--formats html xlsx csv json] [--screenshot PNG]

The folder holds the index of an invented drive, which is built if it is not there. Unix only.
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from selenium.webdriver import Chrome

from benchmarks.browser import chromium, open_report, wait_for
from benchmarks.speed import peak_megabytes

FORMATS = ["html", "xlsx", "csv", "json"]
SCREENSHOT = (1200, 1006)
# Each runs the page's own handler, and ends when the page is laid out again.
STEPS = {
    "sort by path": "document.querySelector('[data-sort=path]').click()",
    "first search": "search.value = 'contract 7'; search.oninput()",
    "next search": "search.value = 'claim'; search.oninput()",
}
TIMED = """
    const search = document.querySelector('[name=text]'), start = performance.now();
    {}; document.body.offsetHeight;
    return performance.now() - start;
"""


def measure_command(db: Path, out: Path) -> str:
    start = time.monotonic()
    usage = _run("scanner", "report", "--db", db, "--out", out)
    wall, cpu = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    return (
        f"{out.suffix[1:]}: {wall:.1f} s, {cpu:.1f} CPU-seconds, "
        f"{peak_megabytes(usage):.0f} MB of memory; a file of {out.stat().st_size / 1e6:.1f} MB"
    )


def measure_page(browser: Chrome, page: Path) -> Iterator[str]:
    def open_details() -> None:
        browser.execute_script("document.querySelector('.toggle').click()")
        wait_for(browser, ".details")

    yield f"open: {_milliseconds(lambda: open_report(browser, page)):.0f} ms"
    for name, step in STEPS.items():
        yield f"{name}: {browser.execute_script(TIMED.format(step)):.0f} ms"
    yield f"a file's details: {_milliseconds(open_details):.0f} ms"


def take_screenshot(browser: Chrome, page: Path, png: Path) -> None:
    open_report(browser, page, *SCREENSHOT)
    picture = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        png, optimize=True
    )


def _run(module: str, *arguments: object) -> resource.struct_rusage:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{module} failed")
    return usage


def _milliseconds(action: Callable[[], None]) -> float:
    start = time.monotonic()
    action()
    return 1000 * (time.monotonic() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    parser.add_argument("--screenshot", type=Path)
    arguments = parser.parse_args()
    db = arguments.folder / "index.db"
    if not db.exists():
        # Apart, or this process's memory would count as that of the commands that it starts.
        _run("benchmarks.large_index", arguments.folder, "--files", arguments.files)
    with TemporaryDirectory() as reports:
        for ending in arguments.formats:
            print(measure_command(db, Path(reports, f"report.{ending}")), flush=True)
        if "html" in arguments.formats:
            with chromium() as browser:
                print(*measure_page(browser, Path(reports, "report.html")), sep="\n")
                if arguments.screenshot:
                    take_screenshot(browser, Path(reports, "report.html"), arguments.screenshot)


if __name__ == "__main__":
    main()
