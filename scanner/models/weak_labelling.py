"""Labels documents by the votes of the tagger, the matchers and labelling functions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matchers.declarations import MATCHERS
from matchers.documents import Document
from matchers.labels import LABELS
from matchers.training.weak.echo import ECHO, with_echo
from matchers.training.weak.guesses import Guessed, guess
from matchers.training.weak.label_model import LabelModel
from matchers.training.weak.voters import Function, Voters
from matchers.training.weak.votes import Record, Votes, records
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.settings import Settings


class VoterStatistics(NamedTuple):
    voter: str
    record: Record
    accuracy: float


@dataclass(frozen=True)
class WeakLabels:
    labelled: list[Guessed]
    statistics: list[VoterStatistics]


def voters_of(settings: Settings, functions: Mapping[str, Function]) -> Voters:
    detector = load_detector(settings)
    own = detector.matchers[: -len(MATCHERS)]
    named = {f"{each.kind} (settings)": each for each in own if each.label in LABELS}
    return Voters(detector, named, functions)


def label_by_vote(documents: Sequence[Document], voters: Voters) -> WeakLabels:
    """Let each voter label the documents, and combine the votes with a fitted label model."""
    votes = with_echo([_votes_on(document, voters) for document in documents])
    together = Votes.joined(votes)
    model = LabelModel.fit(together)
    names = [*voters.names, ECHO]
    return WeakLabels(
        [
            guess(document, own, model.probabilities(own))
            for document, own in zip(documents, votes, strict=True)
        ],
        list(map(VoterStatistics, names, records(together.choices), model.accuracies.tolist())),
    )


def as_json_lines(labelled: Sequence[Guessed]) -> Iterator[str]:
    """Write the labelled documents in the form that `train` and `evaluate` read."""
    for each in labelled:
        document = each.document
        spans: dict[str, list[object]] = {"spans": [], "unsure": []}
        for found in each.guesses:
            span = found._asdict() | {"probability": round(found.probability, 3)}
            spans["spans" if found.is_sure else "unsure"].append(span)
        record = {"id": document.id, "lang": document.language, "text": document.text, **spans}
        yield json.dumps(record, ensure_ascii=False)


def _votes_on(document: Document, voters: Voters) -> Votes:
    try:
        return voters.vote(document.text)
    except UsageError as error:
        raise UsageError(f"{document.id}: {error}") from None
