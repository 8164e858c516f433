"""Better detection from a user's labelled documents: a model of their own, or tuned matchers."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from dbs.private_files import create_folder, temporary_folder
from matchers.corpus import CorpusError
from matchers.declarations import ADJUSTABLE
from matchers.documents import Document, joined
from matchers.labels import TAGGED_LABELS
from matchers.notation import Changes
from matchers.roster import Roster
from matchers.tagger.folder import WEIGHTS, ModelError
from matchers.tuning import Sample, f_score, search
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.labelled.documents import annotated_labels
from scanner.labelled.evaluation import ALL, NOTHING, Score, evaluate, scores
from scanner.settings import Adjustment, Settings

DOCUMENTS_A_SAMPLE = 50  # matchers cost by the call, so short documents are searched together


class Outcome(NamedTuple):
    """By label, on documents that were kept aside."""

    before: dict[str, Score]
    after: dict[str, Score]


@dataclass(frozen=True)
class Training:
    is_crf: bool = False
    vectors: Path | None = None
    steps: int | None = None
    is_guessed: bool = False  # the labels are voters', and the tagger was one of those


def train(
    documents: Sequence[Document],
    aside: Sequence[Document],
    out: Path,
    settings: Settings,
    how: Training,
) -> Outcome:
    if annotated_labels(documents).isdisjoint(TAGGED_LABELS):
        raise UsageError(f"nothing to learn: no span is one of {', '.join(TAGGED_LABELS)}")
    labels = annotated_labels([*documents, *aside])
    before = word_scores(aside, labels, settings)
    with new_folder(out) as folder:
        train_into(documents, folder, settings.model, how)
    after = word_scores(aside, labels, settings.model_copy(update={"model": out.absolute()}))
    return Outcome(before, after)


def tune(
    documents: Sequence[Document], aside: Sequence[Document], settings: Settings
) -> tuple[dict[str, Changes], Outcome]:
    """The changes, by matcher, that win on `documents` and still help on `aside`."""

    def scores_with(adjusted: dict[str, Changes]) -> dict[str, Score]:
        return word_scores(aside, labels, _adjusted(settings, adjusted))

    def gain(label: str) -> float:
        return f_score(*trial.get(label, NOTHING)[:2]) - f_score(*best.get(label, NOTHING)[:2])

    labels = annotated_labels([*documents, *aside])
    detector = load_detector(_adjusted(settings, {}))
    named = ADJUSTABLE | {
        each.kind: each for each in detector.matchers if each.kind in settings.matchers
    }
    groups = range(0, len(documents), DOCUMENTS_A_SAMPLE)
    texts = (joined(documents[first : first + DOCUMENTS_A_SAMPLE]) for first in groups)
    samples = [Sample.of(each, detector.vertical(each.text, Roster())) for each in texts]
    kept: dict[str, Changes] = {}
    before = best = scores_with(kept)
    for name, changes in search(detector.matchers, named, samples):
        trial = scores_with(kept | {name: changes})
        if gain(named[name].label) > 0 and gain(ALL) >= 0:
            kept[name], best = changes, trial
    return kept, Outcome(before, best)


def as_settings(adjusted: dict[str, Changes]) -> str:
    """
    >>> print(as_settings({"person": {"most": 6}}), end="")
    [adjust."person"]
    most = 6
    """

    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    return "\n".join(
        f"[adjust.{toml(name)}]\n" + "".join(f"{key} = {toml(changes[key])}\n" for key in changes)
        for name, changes in adjusted.items()
    )


def _adjusted(settings: Settings, adjusted: dict[str, Changes]) -> Settings:
    tables = {name: Adjustment.model_validate(changes) for name, changes in adjusted.items()}
    return settings.model_copy(update={"adjust": tables})


def word_scores(
    documents: Sequence[Document], labels: set[str], settings: Settings
) -> dict[str, Score]:
    return scores(evaluate(documents, labels, settings).words[ALL])


def check_trainable(base: Path) -> None:
    if not (base / WEIGHTS).exists():
        raise UsageError(f"{base} cannot be trained further: it is no BiLSTM with its {WEIGHTS}")
    if not find_spec("torch"):
        raise UsageError("training the BiLSTM needs the extra `train`; `--tagger crf` does not")


def train_into(documents: Sequence[Document], folder: Path, base: Path, how: Training) -> None:
    if how.is_crf:
        from matchers.tagger.crfsuite import train_crf

        return train_crf(documents, folder, is_advised=how.is_guessed)
    check_trainable(base)
    try:
        from matchers.training.fine_tuning import fine_tune

        annotated = TAGGED_LABELS if how.is_guessed else annotated_labels(documents)
        return fine_tune(base, documents, folder, how.vectors, how.steps, annotated)
    except ImportError as error:
        raise UsageError(f"training the BiLSTM needs the extra `train`: {error}") from None
    except (CorpusError, ModelError) as error:
        raise UsageError(error) from None


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A private folder that becomes `out` once it is whole: a model may remember its documents."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists already; name a new or empty folder")
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        beside = temporary_folder(out.parent)
    except OSError as error:
        raise UsageError(f"cannot write to {out.parent}: {error.strerror}") from None
    with beside as unfinished:
        create_folder(folder := unfinished / "model")
        yield folder
        if out.exists():
            out.rmdir()
        folder.rename(out)
