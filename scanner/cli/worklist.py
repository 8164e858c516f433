"""`drivesift worklist` and `drivesift corrections`."""

from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import options
from scanner.cli.decide import described
from scanner.cli.options import Author, Database, KeyFile, SettingsFile, index_of, selection_of
from scanner.display import counted, printable
from scanner.errors import UsageError


def worklist(
    returned: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A returned worklist to read.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A new .xlsx to write.")] = None,
    author: Author = None,
    folder: options.Folders = None,
    level: options.Levels = None,
    label: options.Labels = None,
    owner: options.Owners = None,
    type_: options.Types = None,
    exposure: options.Exposures = None,
    older_than: options.OlderThan = None,
    state: options.States = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Hand files out in a spreadsheet, or take the decisions in one that has come back."""
    selection = selection_of(folder, level, label, owner, type_, exposure, older_than, state)
    index = index_of(settings_file, db=db, key_file=key_file)
    if out and not returned:
        print(printable(f"Wrote {out}: {counted(index.write_worklist(out, selection), 'file')}."))
        return
    if out or not returned or selection.folders or selection.filters:
        raise UsageError("give either --out with any filters, or a returned FILE")
    taken = index.read_worklist(returned, author)
    for decision in taken.decisions:
        print(f"Made {described(decision)}")
    for number in taken.judged:
        print(*index.sample_result(number).lines, sep="\n")
    if taken.repeated:
        print(f"Already taken before: {counted(taken.repeated, 'row')}.")
    for why in taken.left:
        print(f"Left out {printable(why)}")
    if not any(vars(taken).values()):
        print("No row has a decision.")


def corrections(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file of JSON Lines.")],
    author: Author = None,
    db: Database = None,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Write what was confirmed and dismissed as labelled documents, for train and tune."""
    written = index_of(settings_file, db=db, key_file=key_file).write_corrections(out, author)
    for path, why in written.left.items():
        print(printable(f"Left out {path}: {why}"))
    print(
        printable(f"Wrote {out}: {counted(len(written.paths), 'document')},"),
        f"with {counted(written.removed, 'false finding')} removed. It holds raw personal data.",
    )
