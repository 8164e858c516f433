"""`drivesift inspect`."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import Model, NoOcr, SettingsFile
from scanner.errors import UsageError


def inspect(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    as_json: Annotated[
        bool, typer.Option("--json", help="One line of JSON for each file.")
    ] = False,
    vertical: Annotated[
        bool, typer.Option("--vertical", help="The table of words, with pivots marked.")
    ] = False,
    no_ocr: NoOcr = False,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Show what is in a file and why it gets its score. Nothing is stored."""
    if as_json and vertical:
        raise UsageError("--json and --vertical cannot be used together")
    from scanner.cli import inspect_display as display
    from scanner.inspection import inspect_files
    from scanner.settings import load_settings
    from scanner.sources.given_files import resolve_existing
    from scanner.sources.routing import Router
    from scanner.sources.urls import scheme_of

    settings = load_settings(settings_file, model=model, ocr=False if no_ocr else None)
    source = Router(settings)
    tabulate = display.vertical_rows if vertical else None
    paths = [file if scheme_of(file) else Path(file) for file in files]
    for inspection in inspect_files(paths, settings, tabulate, source):
        if as_json:
            print(display.as_json(inspection))
            continue
        if vertical:
            display.print_vertical(inspection)
        else:
            display.print_text(inspection)
        display.print_verdict(inspection)
    with closing(source):
        for file in files:  # last, so that every file given has its line
            if scheme_of(file):
                resolve_existing(source, file)
            elif not (source.stalls.covers(source.resolve(file)) or os.path.lexists(file)):
                raise UsageError(f"no such file: {file}")
