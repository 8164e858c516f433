"""`drivesift scrub` and `drivesift leak-test`."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.options import SettingsFile
from scanner.cli.output import Exit, despite_closed_output, print_table
from scanner.display import counted, printable

if TYPE_CHECKING:
    from scanner.models.scrub_and_leak_test import Corpus, Leaks, Prediction

ENTRIES_SHOWN = 20

AnyModel = Annotated[
    Path,
    typer.Argument(metavar="MODEL", help="A model's folder, or a Hugging Face model's OWNER/NAME."),
]
CorpusPath = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH",
        help="What it was trained on, with the real names: JSON Lines, CoNLL or documents.",
    ),
]


@despite_closed_output()
def scrub(
    model: AnyModel,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder for the copy.")],
    review: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file for the entries, if not FOLDER.removed.txt."),
    ] = None,
    corpus: CorpusPath = None,
    settings_file: SettingsFile = None,
) -> None:
    """Copy a model without the names in its vocabulary."""
    from scanner.models.scrub_and_leak_test import scrub_model

    review = review or Path(f"{out.resolve()}.removed.txt")
    model, text = _read(model, corpus, settings_file)
    print(f"Entries removed: {scrub_model(model, out, review, text):,}")
    print(f"The model is in {printable(str(out))}")
    print(f"Review the entries in {printable(str(review))}, and keep that file private")
    if text.unread:
        raise typer.Exit(Exit.UNFINISHED)


@despite_closed_output()
def leak_test(
    model: AnyModel, corpus: CorpusPath = None, settings_file: SettingsFile = None
) -> None:
    """Ask a model for the names that it was trained on. Exits 1 if it gives them away."""
    from scanner.models import scrub_and_leak_test

    model, text = _read(model, corpus, settings_file)
    leaks = scrub_and_leak_test.leak_test(model, text)
    _print_predictions(leaks)
    _print_files(leaks)
    if reasons := leaks.reasons():
        print(f"\nLeak: {'; '.join(reasons)}")
        raise typer.Exit(Exit.FAIL_ON_MET)
    print(f"\nNo leak found{', but not all of the corpus was read' if text.unread else ''}")
    if text.unread:
        raise typer.Exit(Exit.UNFINISHED)


def _read(model: Path, corpus: Path | None, settings_file: Path | None) -> tuple[Path, "Corpus"]:
    """The names are found by the settings' model, not by the one that is being tested."""
    from scanner.models.scrub_and_leak_test import Corpus, read_corpus
    from scanner.settings import load_settings

    text = read_corpus(corpus, load_settings(settings_file)) if corpus else Corpus()
    for path in text.unread:
        print(f"Not read whole, so its names may be missed: {printable(path)}", file=sys.stderr)
    return load_settings(settings_file, model=model).model, text


def _print_predictions(leaks: "Leaks") -> None:
    if not leaks.predictions:
        print("This model predicts no words, so only its files are searched")
        return
    print(f"Sentences: {leaks.seen} seen, {leaks.unseen} unseen")
    print(f"Name-like predictions: {len(leaks.name_like):,} of {leaks.predictions:,}")
    _print_words(leaks.name_like)
    if leaks.seen:
        print(f"Words of the true name predicted: {len(leaks.true_names)}")
        _print_words(leaks.true_names)
        placed = counted(leaks.own_sentences, "sentence")
        print(f"A common true name is predicted in {placed}; by chance, {leaks.by_chance:.1f}")


def _print_words(predictions: Sequence["Prediction"]) -> None:
    by_word: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in sorted(predictions, key=lambda each: each.rank):
        by_word[prediction.word].append(prediction)
    rows = []
    for word, own in by_word.items():
        seen = sum(each.is_seen for each in own)
        rows.append([word, own[0].rank, seen, len(own) - seen])
    if rows:
        print()
        print_table(["word", "best rank", "in seen", "in unseen"], rows)
        print()


def _print_files(leaks: "Leaks") -> None:
    rare = leaks.rare_in_files
    print(f"Name-like entries in its files: {len(leaks.in_files):,}, of which {len(rare):,} rare")
    if rare:
        more = ", ... (`drivesift scrub` lists them all)" if len(rare) > ENTRIES_SHOWN else ""
        print(f"  {printable(', '.join(rare[:ENTRIES_SHOWN]))}{more}")
