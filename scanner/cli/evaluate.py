"""`drivesift evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.options import LabelledFiles, Model, SettingsFile
from scanner.errors import UsageError


class DetectorPart(StrEnum):
    TAGGER = "tagger"
    DATABASES = "databases"
    PATTERNS = "patterns"


def evaluate(
    files: LabelledFiles,
    loose: Annotated[bool, typer.Option("--loose", help="Count a find under any label.")] = False,
    confusion: Annotated[
        bool, typer.Option("--confusion", help="Add the confusion matrix.")
    ] = False,
    errors: Annotated[
        bool, typer.Option("--errors", help="Add each error, with its text.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything, as JSON.")] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score this labelling of the same texts, not ours."),
    ] = None,
    without: Annotated[
        list[DetectorPart] | None, typer.Option(help="Switch off a part, to see what it adds.")
    ] = None,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Measure detection on labelled documents."""
    from scanner.cli import evaluate_display as display
    from scanner.models import evaluation
    from scanner.models.labelled_documents import annotated_labels, read_labelled
    from scanner.settings import load_settings

    truths = read_labelled(files)
    labels = annotated_labels(truths)
    if against:
        others = read_labelled([against])
        if [each.text for each in others] != [each.text for each in truths]:
            raise UsageError(f"{against} does not hold the same texts in the same order")
        comparison = evaluation.compare(zip(truths, others, strict=True), labels)
    else:
        settings = load_settings(settings_file, model=model)
        comparison = evaluation.evaluate(truths, labels, settings, without or ())
    if as_json:
        print(display.as_json(comparison))
    else:
        display.print_comparison(comparison, loose, confusion, errors)
