"""`drivesift redact`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from scanner.cli.options import Exclude, KeyFile, Model, NoOcr, SettingsFile, Workers
from scanner.cli.output import Exit, despite_closed_output
from scanner.display import counted, printable
from scanner.redaction.modes_and_profiles import Mode


@despite_closed_output()
def redact(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the copies.")],
    mode: Annotated[Mode, typer.Option(help="What takes a value's place.")] = Mode.TAG,
    profile: Annotated[
        Literal["default", "hr", "clinical"], typer.Option(help="What is removed.")
    ] = "default",
    also: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Remove this label too.")
    ] = None,
    as_text: Annotated[
        bool, typer.Option("--text", help="Write every copy as plain text, as for a corpus.")
    ] = False,
    any_language: Annotated[
        bool, typer.Option("--any-language", help="Copy files in unknown languages too.")
    ] = False,
    fail_on: Annotated[
        Literal["unread"] | None, typer.Option(help="Exit with 1 if a file got no copy.")
    ] = None,
    exclude: Exclude = None,
    workers: Workers = None,
    no_ocr: NoOcr = False,
    model: Model = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Write de-identified copies. The originals are only read."""
    from scanner.redaction import run
    from scanner.settings import load_settings

    ocr = False if no_ocr else None
    settings = load_settings(
        settings_file, model=model, key_file=key_file, workers=workers, ocr=ocr
    )
    settings = settings.model_copy(update={"exclude": (*settings.exclude, *(exclude or ()))})
    outcomes = run.redact(
        paths, out, settings, mode=mode, profile=profile, also=also or (), as_text=as_text,
        any_language=any_language, progressed=_show_progress,
    )  # fmt: skip
    for outcome in outcomes:
        if outcome.copy:
            ending = f" -> {outcome.copy} ({counted(outcome.values, 'value')} replaced)"
        else:
            ending = f": no copy, {outcome.status}: {outcome.reason}"
        print(printable(outcome.path + ending))
        if outcome.copy and outcome.reason:
            print(f"  caution: {outcome.reason}")
        for part in outcome.left_out:
            print(printable(f"  left out: {part}"))
    totals = Counter(outcome.status for outcome in outcomes)
    print(
        ", ".join(f"{number:,} {status}" for status, number in totals.most_common()) or "no files"
    )
    if fail_on and totals.keys() - {run.COPIED, run.SKIPPED}:
        raise typer.Exit(Exit.FAIL_ON_MET)
    if run.WITHHELD in totals:
        raise typer.Exit(Exit.UNFINISHED)


def _show_progress(files: int) -> None:
    if sys.stderr.isatty():
        print(counted(files, "file"), end="\r", file=sys.stderr)
