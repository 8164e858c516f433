"""`drivesift evaluate`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli.terminal import Model, SettingsFile
from scanner.errors import UsageError


class Source(StrEnum):
    TAGGER = "tagger"
    DATABASES = "databases"
    PATTERNS = "patterns"


def evaluate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON Lines or CoNLL.")],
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
        list[Source] | None, typer.Option(help="Switch off a part, to see what it adds.")
    ] = None,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Measure detection on labelled documents."""
    from matchers.corpus import CorpusError, read_documents
    from scanner.cli import evaluate_display as display
    from scanner.detection import load_detector
    from scanner.evaluation import compare, label_document
    from scanner.settings import load_settings

    try:
        truths = [document for file in files for document in read_documents(file)]
        others = list(read_documents(against)) if against else []
    except CorpusError as error:
        raise UsageError(error) from None
    if not truths:
        raise UsageError(f"no documents in {files[0]}")
    # A label that the truth never uses was not annotated, so finding it is no error.
    labels = {span.label for document in truths for span in document.spans} - {"MISC"}
    if not against:
        settings = load_settings(settings_file, model=model)
        detector = replace(
            load_detector(settings, numbers="NUMBER" in labels), without=without or ()
        )
        policy = settings.full_policy()
        others = [label_document(document, detector, policy) for document in truths]
    elif [each.text for each in others] != [each.text for each in truths]:
        raise UsageError(f"{against} does not hold the same texts in the same order")
    comparison = compare(zip(truths, others, strict=True), labels)
    if as_json:
        print(display.as_json(comparison))
    else:
        display.print_comparison(comparison, loose, confusion, errors)
