"""`drivesift watch`."""

import logging
import signal
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import (
    Database,
    Exclude,
    KeyFile,
    Model,
    NoOcr,
    ReadRate,
    SettingsFile,
    Workers,
    index_of,
)
from scanner.display import printable


def watch(
    # As text, since typer would ask for a `Path`'s status, and hang with its mount.
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Folders.")],
    db: Database = None,
    workers: Workers = None,
    no_ocr: NoOcr = False,
    exclude: Exclude = None,
    read_rate: ReadRate = None,
    model: Model = None,
    poll: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Walk this often, and use no events.")
    ] = None,
    alerts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add alerts to this file, and print none.")
    ] = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Keep the index true as files change, and send alerts. It runs until it is stopped."""
    stops: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _: stops.append(received))
    from scanner.workers.worker import lower_priority

    index = index_of(
        settings_file,
        db=db,
        workers=workers,
        model=model,
        key_file=key_file,
        ocr=False if no_ocr else None,
        exclude=exclude or None,
        read_rate=read_rate,
        watch=None if poll is None else {"poll": poll},
        alerts=None if alerts is None else {"file": alerts},
    )
    _log_to_standard_error()
    lower_priority()
    index.watch(paths, lambda: bool(stops))


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def _log_to_standard_error() -> None:
    handler, log = logging.StreamHandler(), logging.getLogger("scanner")
    handler.setFormatter(_OneLine("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
