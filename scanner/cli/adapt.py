"""`drivesift adapt`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli.options import Exclude, Model, NoOcr, SettingsFile
from scanner.cli.output import despite_closed_output, print_table
from scanner.cli.train_and_tune import Kind, NewModel, Steps, TaggerKind
from scanner.display import counted, printable
from scanner.errors import UsageError

if TYPE_CHECKING:
    from scanner.models.evaluation import Score
    from scanner.models.unlabelled_documents import Texts
    from scanner.models.weak_labelling import WeakLabels

BARS = "▁▂▃▄▅▆▇█"
LEAST_RISE = 0.1  # of F1, from the lowest bar to the highest, so that noise looks flat


@despite_closed_output()
def adapt(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Unlabelled documents.")],
    out: NewModel,
    tagger: TaggerKind = Kind.BILSTM,
    functions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Labelling functions in Python, to be run.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for the raw text and labels.")
    ] = None,
    sample: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Labelled documents, for a learning curve.")
    ] = None,
    keep_names: Annotated[
        bool, typer.Option("--keep-names", help="Let the model learn real names and identifiers.")
    ] = False,
    steps: Steps = None,
    exclude: Exclude = None,
    no_ocr: NoOcr = False,
    model: Model = None,
    settings_file: SettingsFile = None,
) -> None:
    """Train a tagger on your unlabelled documents, for --model."""
    from scanner.models import weak_labelling
    from scanner.models.adaptation import Adaptation
    from scanner.models.labelled_documents import annotated_labels, read_labelled
    from scanner.models.labelling_functions import load_functions
    from scanner.models.training import TrainingOptions, check_trainable
    from scanner.models.unlabelled_documents import read_texts
    from scanner.private_outputs import check_new, new_folder, write_private
    from scanner.settings import load_settings

    if tagger is Kind.CRF and steps:
        raise UsageError("--steps is for the BiLSTM only")
    ocr = False if no_ocr else None
    settings = load_settings(settings_file, model=model, exclude=exclude or None, ocr=ocr)
    voters = weak_labelling.voters_of(settings, load_functions(functions) if functions else {})
    if tagger is Kind.BILSTM:
        check_trainable(settings.model)
    truths = read_labelled([sample], settings) if sample else []
    if sample and not annotated_labels(truths):
        raise UsageError(f"{sample} has no labelled span to draw a curve from")
    out = out.resolve()
    review = Path(f"{out}.removed.txt")
    if export and (out == export.resolve() or out in export.resolve().parents):
        raise UsageError(f"{export} would hold raw text, so it must be outside {out}")
    if export and export.resolve() == review:
        raise UsageError(f"{export} is where the removed words go; export to another file")
    with new_folder(out) as folder:
        for file in filter(None, [export, None if keep_names else review]):
            check_new(file)
        texts = read_texts(paths, settings)
        _print_texts(texts)
        labels = weak_labelling.label_by_vote(texts.documents, voters)
        _print_voters(labels)
        how = TrainingOptions(tagger is Kind.CRF, steps=steps)
        adaptation = Adaptation(labels.labelled, settings, how, is_anonymous=not keep_names)
        removed = adaptation.write(folder)
    if export:
        write_private(export, weak_labelling.as_json_lines(labels.labelled))
    print(f"Learnt from {counted(len(adaptation.documents), 'document')}.")
    if removed:
        write_private(review, removed)
        print(f"{counted(len(removed), 'name-like word')} taken out: see {printable(str(review))}")
    if truths:
        _print_curve(adaptation.curve(truths, out))
    print(f"Use the model with --model {printable(str(out))}")


def _print_texts(texts: "Texts") -> None:
    print(f"Read {counted(len(texts.documents), 'document')}.")
    for why, count in sorted(texts.left_out.items()):
        print(f"Left out, {why}: {count:,}")
    if not texts.documents:
        raise UsageError("nothing to learn from: no file has text that can be read")


def _print_voters(labels: "WeakLabels") -> None:
    rows = [
        [voter, *(f"{share:.2%}" for share in record), f"{accuracy:.2f}" if any(record) else ""]
        for voter, record, accuracy in labels.statistics
    ]
    print()
    print_table(["voter", "coverage", "overlap", "conflict", "accuracy"], rows)
    sure = [found.is_sure for each in labels.labelled for found in each.guesses]
    print(f"\n{counted(sum(sure), 'span')} labelled, {sure.count(False):,} left open.", flush=True)


def _print_curve(curve: dict[int, dict[str, "Score"]]) -> None:
    rows = []
    for label, before in curve[0].items():
        if before.support:
            figures = [scores[label].f1 for scores in curve.values()]
            rows.append([label, before.support, *(f"{f1:.3f}" for f1 in figures), _drawn(figures)])
    print("\nF1 by word on the sample, by the share of the documents learnt from:\n")
    print_table(["label", "words", *(f"{n}%" if n else "before" for n in curve), "curve"], rows)
    print()


def _drawn(figures: list[float]) -> str:
    """Draw a learning curve as a line of bars.

    >>> _drawn([0.2, 0.5, 0.9, 0.9]), _drawn([0.9, 0.901])
    ('▁▄██', '▁▁')
    """
    rise = max(max(figures) - min(figures), LEAST_RISE)
    return "".join(BARS[round((len(BARS) - 1) * (f1 - min(figures)) / rise)] for f1 in figures)
