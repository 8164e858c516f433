"""What labels from voters are worth, when the shipped tagger has no vote.

    python -m benchmarks.weak_labels [--words N] [--bilstm STEPS] TRAIN DEV [TRAIN DEV]...

Trains from nothing on the text of TRAIN: with its true labels, with a majority vote's and with the
label model's. Prints F1 by word, for all labels and for PERSON: of the labels themselves on TRAIN,
and of each tagger, with no matcher after it, on DEV.
"""

import argparse
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tagger import tagged
from matchers.documents import Document
from matchers.labels import TAGGED_LABELS
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.crfsuite import CrfTagger, train_crf
from matchers.tagger.tags import Tagger
from matchers.training.weak.echo import with_echo
from matchers.training.weak.guesses import guess
from matchers.training.weak.label_model import LabelModel, majority
from matchers.training.weak.voters import TAGGER, Voters
from matchers.training.weak.votes import Votes
from scanner.detection import load_detector
from scanner.models.evaluation import ALL, compare, scores
from scanner.models.labelled_documents import annotated_labels, read_labelled
from scanner.settings import Settings


def some_of(file: Path, words: int) -> list[Document]:
    documents = read_labelled([file])
    random.Random(1).shuffle(documents)
    before = accumulate((len(each.text.split()) for each in documents), initial=0)
    return [each for each, count in zip(documents, before, strict=False) if count < words]


def labellings(documents: list[Document]) -> dict[str, list[Document]]:
    voters = Voters(replace(load_detector(Settings()), without=[TAGGER]))
    votes = with_echo([voters.vote(document.text) for document in documents])
    ways = {
        "majority vote": majority,
        "label model": LabelModel.fit(Votes.joined(votes)).probabilities,
    }
    return {"true labels": documents} | {
        name: [
            guess(document, own, way(own)).for_training()
            for document, own in zip(documents, votes, strict=True)
        ]
        for name, way in ways.items()
    }


def crf(documents: Sequence[Document], folder: Path) -> Tagger:
    train_crf(documents, folder)
    return CrfTagger(folder)


def bilstm(documents: Sequence[Document], folder: Path, steps: int) -> Tagger:
    from matchers.tagger.features import ModelLexicons
    from matchers.training.batches import Batches, Source
    from matchers.training.fitting import Course
    from matchers.training.lessons import Lessons
    from matchers.training.model import Model
    from matchers.training.vectors import no_vectors
    from matchers.training.vocabulary import choose_vocabulary

    batches = Batches([Source(documents, 1, variants=4)])
    vocabulary = choose_vocabulary(batches.forms, batches.counts())
    model = Model.untrained(ModelLexicons(vocabulary, no_vectors()))
    Lessons(model, batches).train(Course("Training", steps, 1024, 5e-3))
    model.save(folder)
    return BiLstmTagger(folder)


def f1(truths: Sequence[Document], given: Iterable[Document], labels: set[str]) -> str:
    by_label = scores(compare(zip(truths, given, strict=True), labels).words[ALL])
    return f"{by_label[ALL].f1:.3f} / {by_label['PERSON'].f1:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="TRAIN DEV")
    parser.add_argument("--words", type=int, default=30_000, help="of TRAIN")
    parser.add_argument("--bilstm", type=int, metavar="STEPS", help="in place of the CRF")
    arguments = parser.parse_args()
    learn = partial(bilstm, steps=arguments.bilstm) if arguments.bilstm else crf
    for train, dev in zip(arguments.files[::2], arguments.files[1::2], strict=True):
        documents, unseen = some_of(train, arguments.words), read_labelled([dev])
        labels = annotated_labels(documents) & annotated_labels(unseen) & set(TAGGED_LABELS)
        for name, labelled in labellings(documents).items():
            with TemporaryDirectory() as folder:
                tagger = learn(labelled, Path(folder))
                of_tagger = f1(unseen, (tagged(each, tagger) for each in unseen), labels)
            of_labels = f1(documents, labelled, labels)
            print(f"{train.name}, {name}: labels {of_labels}, tagger {of_tagger}", flush=True)


if __name__ == "__main__":
    main()
