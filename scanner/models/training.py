"""Trains a tagger on a user's labelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from matchers.corpus import CorpusError
from matchers.documents import Document
from matchers.labels import TAGGED_LABELS
from matchers.tagger.folder import WEIGHTS, ModelError
from scanner.errors import UsageError
from scanner.models.evaluation import (
    BeforeAndAfter,
    word_scores,
)
from scanner.models.labelled_documents import annotated_labels
from scanner.private_outputs import new_folder
from scanner.settings import Settings


@dataclass(frozen=True)
class TrainingOptions:
    is_crf: bool = False
    vectors: Path | None = None
    steps: int | None = None
    is_guessed: bool = False  # the labels come from weak labelling, in which the tagger voted


def train(
    documents: Sequence[Document],
    aside: Sequence[Document],
    out: Path,
    settings: Settings,
    how: TrainingOptions,
) -> BeforeAndAfter:
    """Write a model trained on `documents` to `out`, and measure it on `aside`."""
    if annotated_labels(documents).isdisjoint(TAGGED_LABELS):
        raise UsageError(f"nothing to learn: no span is one of {', '.join(TAGGED_LABELS)}")
    labels = annotated_labels([*documents, *aside])
    before = word_scores(aside, labels, settings)
    with new_folder(out) as folder:
        train_into(documents, folder, settings.model, how)
    after = word_scores(aside, labels, settings.model_copy(update={"model": out.absolute()}))
    return BeforeAndAfter(before, after)


def check_trainable(base: Path) -> None:
    if not (base / WEIGHTS).exists():
        raise UsageError(f"{base} cannot be trained further: it is no BiLSTM with its {WEIGHTS}")
    if not find_spec("torch"):
        raise UsageError("training the BiLSTM needs the extra `train`; `--tagger crf` does not")


def train_into(
    documents: Sequence[Document], folder: Path, base: Path, how: TrainingOptions
) -> None:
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
