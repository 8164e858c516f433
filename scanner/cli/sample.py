"""`drivesift sample`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import AsJson, Author, Database, Folders, KeyFile, SettingsFile, index_of
from scanner.display import printable
from scanner.errors import UsageError

SIZE = 200


def sample(
    number: Annotated[
        int | None, typer.Argument(metavar="[NUMBER]", help="An earlier sample, if not a new one.")
    ] = None,
    folder: Folders = None,
    size: Annotated[int, typer.Option(metavar="N", help="How many files.")] = SIZE,
    seed: Annotated[int | None, typer.Option(metavar="N", help="To repeat a draw.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it as a worklist, a new .xlsx.")
    ] = None,
    sensitive: Annotated[
        list[int] | None, typer.Option(metavar="TURN", help="Answer yes for this file.")
    ] = None,
    harmless: Annotated[
        list[int] | None, typer.Option(metavar="TURN", help="Answer no for this file.")
    ] = None,
    author: Author = None,
    as_json: AsJson = False,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Draw files at random for review, and tell from the answers how much the scan missed."""
    index = index_of(settings_file, db=db, key_file=key_file)
    answers = dict.fromkeys(sensitive or (), True) | dict.fromkeys(harmless or (), False)
    if answers if number is None else (folder or (size, seed) != (SIZE, None)):
        raise UsageError("--folder, --size and --seed draw a new sample, and answers need a NUMBER")
    if both := set(sensitive or ()).intersection(harmless or ()):
        raise UsageError(f"file {min(both)} cannot be both sensitive and harmless")
    if number is None:
        number = index.draw_sample(folder or (), size, seed, out)
    else:
        for turn, is_sensitive in answers.items():
            index.judge_sample(number, turn, is_sensitive, author)
        if out:
            index.write_sample(out, number)
    result = index.sample_result(number)
    if as_json:
        print(json.dumps(asdict(result)))
        return
    print(*result.lines, sep="\n")
    for path in result.missed_paths:
        print(f"Missed file: {printable(path)}")
    if out:
        print(
            printable(f"Wrote {out}. Fill it in from the top, and give it to drivesift worklist.")
        )
    elif waiting := [each for each in index.sample_files(number) if each.is_sensitive is None]:
        print(f"Next is file {waiting[0].turn}: {printable(waiting[0].path)}")
