"""Trains a tagger on weakly labelled documents, and keeps their names out of the model."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from dbs.private_files import temporary_folder
from matchers.documents import Document, Span
from matchers.labels import TAGGED_LABELS
from matchers.tagger.folder import ModelError
from matchers.training.weak.corrections import corrections, left_open
from matchers.training.weak.guesses import Guessed
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.keys import Key
from scanner.models.evaluation import Score, word_scores
from scanner.models.labelled_documents import annotated_labels
from scanner.models.training import TrainingOptions, train_into
from scanner.redaction.text import deidentified
from scanner.settings import Settings

PERCENTAGES = (20, 40, 60, 80)  # of the learning curve, before the whole
# Guessed labels are gone through less often than true ones, or their mistakes are learnt.
WORDS_A_STEP, LEAST_STEPS, MOST_STEPS = 300, 120, 1_500
MOST_CRF_WORDS = 150_000


class Adaptation:
    """Trains on weak labels. If anonymous, it replaces names first and scrubs the model after."""

    def __init__(
        self,
        labelled: Sequence[Guessed],
        settings: Settings,
        how: TrainingOptions,
        is_anonymous: bool,
    ) -> None:
        labelled = _first_words(labelled, MOST_CRF_WORDS) if how.is_crf else labelled
        self._names = _names_in(labelled) if is_anonymous else None
        safe = _pseudonymised(labelled) if is_anonymous else labelled
        self.documents = [each.for_training() for each in safe]
        self._settings, self._how = settings, how
        if annotated_labels(self.documents).isdisjoint(TAGGED_LABELS):
            raise UsageError(f"nothing to learn: the voters find no {', '.join(TAGGED_LABELS)}")

    def write(self, folder: Path) -> list[str]:
        """Train into an empty folder, and return the vocabulary entries that were scrubbed."""
        if self._names is None:
            self._train(self.documents, folder)
            return []
        with temporary_folder(folder.parent) as whole:
            self._train(self.documents, whole)
            return _scrub(whole, folder, self._names)

    def curve(self, sample: Sequence[Document], finished: Path) -> dict[int, dict[str, Score]]:
        """Return the scores on a labelled sample, by the percentage of documents learnt from."""
        labels = annotated_labels(sample)
        return {
            percentage: word_scores(
                sample, labels, self._settings.model_copy(update={"model": model})
            )
            for percentage, model in self._growing_models(finished)
        }

    def _growing_models(self, finished: Path) -> Iterator[tuple[int, Path]]:
        yield 0, self._settings.model
        for percentage in PERCENTAGES:
            count = max(1, round(len(self.documents) * percentage / 100))
            with temporary_folder(finished.parent) as folder:
                self._train(self.documents[:count], folder)
                yield percentage, folder
        yield 100, finished

    def _train(self, documents: Sequence[Document], folder: Path) -> None:
        usual = min(max(sum(map(_word_count, documents)) // WORDS_A_STEP, LEAST_STEPS), MOST_STEPS)
        how = replace(self._how, steps=self._how.steps or usual, is_guessed=True)
        if not how.is_crf:
            tagger = load_detector(self._settings).tagger
            documents = list(corrections(documents, tagger)) or [left_open(documents[0])]
        train_into(documents, folder, self._settings.model, how)


def _word_count(document: Document) -> int:
    return len(document.text.split())


def _first_words(labelled: Sequence[Guessed], words: int) -> Sequence[Guessed]:
    totals = accumulate(_word_count(each.document) for each in labelled)
    return labelled[: 1 + sum(total < words for total in totals)]


def _scrub(model: Path, out: Path, names: Collection[str]) -> list[str]:
    from matchers.training.scrubbing import scrub

    try:
        return scrub(model, out, names)
    except ModelError as error:
        raise UsageError(error) from None


def _pseudonymised(labelled: Sequence[Guessed]) -> Iterator[Guessed]:
    """Replace the labelled names and identifiers with pseudonyms, and move the labels to fit."""
    for each in labelled:
        spans = [Span(*found[:3]) for found in each.guesses]
        # A key for each text gives the tagger more names to learn from, and is kept nowhere.
        new = deidentified(each.document.text, spans, key=Key(), language=each.document.language)
        moved = zip(each.guesses, new.spans, strict=True)
        guesses = [found._replace(start=start, end=end) for found, (start, end, _) in moved]
        yield Guessed(Document(new.text), guesses)


def _names_in(labelled: Sequence[Guessed]) -> set[str]:
    return {
        each.document.text[start:end]
        for each in labelled
        for start, end, label, _ in each.guesses
        if label == "PERSON"
    }
