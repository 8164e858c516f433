"""`drivesift train` and `drivesift tune`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.options import LabelledFiles, Model, SettingsFile
from scanner.cli.output import print_table
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from matchers.documents import Document
    from scanner.models.evaluation import BeforeAndAfter
    from scanner.settings import Settings

ASIDE_IN_TRAINING, ASIDE_IN_TUNING = 0.15, 0.35

TestFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Check on this file, not on a part kept aside."),
]


class Kind(StrEnum):
    BILSTM = "bilstm"
    CRF = "crf"


NewModel = Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder for the model.")]
TaggerKind = Annotated[
    Kind, typer.Option(help="Fine-tune the BiLSTM, or train a feature-based CRF.")
]
Steps = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Batches to train the BiLSTM on.")
]


def train(
    files: LabelledFiles,
    out: NewModel,
    tagger: TaggerKind = Kind.BILSTM,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Word vectors in fastText's text format.")
    ] = None,
    steps: Steps = None,
    test: TestFile = None,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Train a tagger on your labelled documents, for --model."""
    from scanner.models import training
    from scanner.settings import load_settings

    if tagger is Kind.CRF and (vectors or steps):
        raise UsageError("--vectors and --steps are for the BiLSTM only")
    settings = load_settings(settings_file, model=model)
    documents, aside = _split(files, test, ASIDE_IN_TRAINING, settings)
    how = training.TrainingOptions(tagger is Kind.CRF, vectors, steps)
    _print_outcome(training.train(documents, aside, out, settings, how), len(aside))
    print(f"Use the model with --model {printable(str(out.absolute()))}")


def tune(
    files: LabelledFiles,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file for the settings.")],
    test: TestFile = None,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Fit the matchers to your labelled documents, and write the result as settings."""
    from scanner.models import tuning
    from scanner.private_outputs import check_new
    from scanner.settings import load_settings

    check_new(out)
    settings = load_settings(settings_file, model=model)
    documents, aside = _split(files, test, ASIDE_IN_TUNING, settings)
    adjusted, outcome = tuning.tune(documents, aside, settings)
    out.write_text(tuning.as_settings(adjusted), "utf-8")
    _print_outcome(outcome, len(aside))
    print(f"{counted(len(adjusted), 'matcher')} adjusted in {printable(str(out))}")


def _split(
    files: list[Path], test: Path | None, share: float, settings: "Settings"
) -> tuple[list["Document"], list["Document"]]:
    from scanner.models.labelled_documents import keep_aside, read_labelled

    documents = read_labelled(files, settings)
    return (documents, read_labelled([test], settings)) if test else keep_aside(documents, share)


def _print_outcome(outcome: "BeforeAndAfter", documents: int) -> None:
    from scanner.models.evaluation import NOTHING

    rows = []
    for label in outcome.before | outcome.after:
        before, after = (scores.get(label, NOTHING) for scores in outcome)
        figures = (*before[:3], *after[:3])
        rows.append([label, before.support, *(f"{figure:.3f}" for figure in figures)])
    print(f"By word, on {counted(documents, 'document')} kept aside:\n")
    print_table(["label", "words", "before P", "R", "F1", "after P", "R", "F1"], rows)
    print()
