"""Removes the names of its training text from a model, and tests a model for such leaks."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from extractors import Status
from matchers.documents import Document, Span
from matchers.tagger.folder import ModelError
from scanner.detection import load_detector
from scanner.errors import UsageError
from scanner.inspection import inspect_files
from scanner.models.evaluation import label_document
from scanner.models.labelled_documents import annotated_labels, read_labelled
from scanner.private_outputs import check_new, new_folder, write_private
from scanner.settings import Settings
from scanner.sources.given_files import LeftOut, given_files
from scanner.sources.routing import Router

if TYPE_CHECKING:
    from matchers.training.anonymity.leaks import Leaks as Leaks
    from matchers.training.anonymity.leaks import Prediction as Prediction

CORPUS_ENDINGS = {".jsonl", ".conll", ".bio", ".iob", ".iob2"}


class Corpus(NamedTuple):
    documents: Sequence[Document] = ()  # with each name marked as a PERSON
    unread: Sequence[str] = ()  # paths that were not read whole


def read_corpus(path: Path, settings: Settings) -> Corpus:
    """Read JSON Lines, CoNLL, or any document or folder, and detect names if none is marked."""
    is_labelled = path.is_file() and not CORPUS_ENDINGS.isdisjoint(path.suffixes)
    corpus = (_read_labelled if is_labelled else _read_files)(path, settings)
    if not any(each.text.strip() for each in corpus.documents):
        raise UsageError(f"{path} has no text that can be read")
    if "PERSON" not in annotated_labels(corpus.documents):
        raise UsageError(f"no names in {path}: give the text as it was before they were replaced")
    return corpus


def leak_test(model: Path, corpus: Corpus) -> "Leaks":
    from matchers.training.anonymity.leaks import find_leaks

    try:
        return find_leaks(model, corpus.documents)
    except ModelError as error:
        raise UsageError(error) from None


def scrub_model(model: Path, out: Path, review: Path, corpus: Corpus) -> int:
    """Write the model in `out` and what it lost in `review`; return how many entries that is."""
    from matchers.training.anonymity.blanks import names_in
    from matchers.training.scrubbing import scrub

    if out.resolve().is_relative_to(model.resolve()):
        raise UsageError(f"{out} is inside the model, which is never changed")
    if any(review.resolve().is_relative_to(folder.resolve()) for folder in (model, out)):
        raise UsageError(f"{review} would hold names inside a model's folder")
    with new_folder(out) as folder:
        check_new(review)
        try:
            removed = scrub(model, folder, names_in(corpus.documents))
        except ModelError as error:
            raise UsageError(error) from None
        write_private(review, removed)
    return len(removed)


def _read_labelled(path: Path, settings: Settings) -> Corpus:
    documents = read_labelled([path])
    if annotated_labels(documents).isdisjoint({"PERSON"}):
        detector, policy = load_detector(settings), settings.full_policy()
        documents = [label_document(each, detector, policy) for each in documents]
    return Corpus(documents)


def _read_files(path: Path, settings: Settings) -> Corpus:
    documents, unread, passed = list[Document](), list[str](), list[LeftOut]()
    source = Router(settings)
    given = given_files(source, [path], settings, passed.append)
    for seen in inspect_files((each.entry.path for each in given), settings, source=source):
        spans = tuple(Span(each.start, each.end, each.label) for each in seen.entities)
        documents.append(Document(seen.text, spans, language=seen.language))
        unread += [] if seen.status in (Status.SCANNED, Status.EMPTY) else [seen.path]
    return Corpus(documents, unread + [each.path for each in passed if each.is_failure])
