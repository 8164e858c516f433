"""Tunes the parameters of the matchers to a user's labelled documents."""

import json
from collections.abc import Sequence

from matchers.declarations import ADJUSTABLE
from matchers.documents import Document, joined
from matchers.notation import Changes
from matchers.roster import Roster
from matchers.tuning import Sample, f_score, search
from scanner.detection import load_detector
from scanner.models.evaluation import (
    ALL,
    NOTHING,
    BeforeAndAfter,
    Score,
    word_scores,
)
from scanner.models.labelled_documents import annotated_labels
from scanner.settings import Adjustment, Settings

DOCUMENTS_A_SAMPLE = 50  # matchers cost by the call, so short documents are searched together


def tune(
    documents: Sequence[Document], aside: Sequence[Document], settings: Settings
) -> tuple[dict[str, Changes], BeforeAndAfter]:
    """Find the changes, by matcher, that do best on `documents` and still help on `aside`."""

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
    return kept, BeforeAndAfter(before, best)


def as_settings(adjusted: dict[str, Changes]) -> str:
    """Write the changes as the tables of a settings file.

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
