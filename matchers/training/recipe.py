"""Train the shipped model: `python -m matchers.training.recipe DATA WORK [--out MODEL]`.

DATA holds the corpora, in `ner/` and `text/`. Finished stages are kept in WORK and not run again.
"""

import argparse
import random
import re
import textwrap
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from rich.progress import track

from dbs.lexicons import LANGUAGES
from matchers.corpus import read_documents, write_documents
from matchers.documents import Document
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.training import teacher
from matchers.training.batches import Batches, Source
from matchers.training.export import export
from matchers.training.fitting import fit
from matchers.training.generator import generate

# Only corpora whose licences allow a shipped model are named here; NOTICE credits them.
TEACHER_CORPORA = (
    "uner_ewt-en", "gum-en", "wikigold-en", "webbnyheter-sv", "uner_ddt-da", "norne-no",
    "uner_snk-sk", "uner_snk-sk",  # twice, being the nearest to Czech
)  # fmt: skip
TEACHER_WORDS = 130_000
# Each labelled corpus's share of the words trained on, in per cent.
CORPUS_SHARES = {
    "uner_ewt-en": 5, "gum-en": 2, "sec_filings-en": 1, "wikigold-en": 1, "wnut17-en": 1,
    "multiconer-en": 1.5, "multiconer-nl": 2.5, "openboek-nl": 1, "webbnyheter-sv": 3.5,
    "uner_talbanken-sv": 1.5, "uner_ddt-da": 1.5, "norne-no": 1, "uner_snk-sk": 2.5,
}  # fmt: skip
# How many passages of each unlabelled text the teacher labels.
TAUGHT_PASSAGES = {
    "pirati_praha-cs": 1000, "pirati_regions-cs": 1200, "legislation-cs": 300, "ntrex-cs": 500,
    "regulations-nl": 500, "case_law-nl": 300, "parliament-nl": 300, "ud_lassysmall-nl": 600,
    "ud_alpino-nl": 100, "ntrex-nl": 500, "common_voice-nl": 200,
    "riksdag_interpellations-sv": 700, "ntrex-sv": 400, "common_voice-sv": 100,
    "cuad_contracts-en": 800, "wikinews-en": 300, "wikipedia-en": 400, "mts_dialog-en": 200,
    "ntrex-de": 150, "ntrex-fr": 150, "ntrex-es": 100,  # or any foreign word passes for a name
}  # fmt: skip
TAUGHT_SHARE = 33
PASSAGE_CHARACTERS = 400
GENERATED_SHARE = 42
GENERATED_DOCUMENTS = 8_000
STEPS = 16_000
NAME_LIKE = re.compile(r"[a-zá-ž,] [A-ZÁ-Ž][a-zá-ž]")


def labelled_corpus(data: Path, name: str) -> Iterator[Document]:
    return read_documents(data / "ner" / f"{name}.train.jsonl.gz")


def trained_teacher(data: Path, work: Path) -> teacher.Teacher:
    torch.manual_seed(0)
    tutor, weights = teacher.Teacher(), work / "teacher.pt"
    if weights.exists():
        tutor.model.load_state_dict(torch.load(weights))
    else:
        documents = [each for name in TEACHER_CORPORA for each in labelled_corpus(data, name)]
        tutor.learn(documents, TEACHER_WORDS, random.Random(0))
        torch.save(tutor.model.state_dict(), weights)
    return tutor


def passages(text: Path, count: int) -> list[str]:
    """A sample that leans to passages with names. Odd documents are left for the benchmarks."""
    documents = list(read_documents(text))
    every = [
        passage
        for document in (documents[::2] if len(documents) > 500 else documents)
        for passage in textwrap.wrap(
            document.text[:20_000], PASSAGE_CHARACTERS, replace_whitespace=False
        )
    ]
    rng = random.Random(0)
    every.sort(key=lambda passage: rng.expovariate(1 + 3 * min(3, len(NAME_LIKE.findall(passage)))))
    return every[:count]


def teach(data: Path, work: Path) -> None:
    untaught = [name for name in TAUGHT_PASSAGES if not (work / f"{name}.jsonl.gz").exists()]
    if untaught:
        tutor = trained_teacher(data, work)
        for name in untaught:
            texts = passages(data / "text" / f"{name}.jsonl.gz", TAUGHT_PASSAGES[name])
            write_documents(work / f"{name}.jsonl.gz", tutor.label(track(texts, name)))


def training_sources(data: Path, work: Path) -> Iterator[Source]:
    for name, share in CORPUS_SHARES.items():
        yield Source(labelled_corpus(data, name), share, teacher.LABELS)
    for name, count in TAUGHT_PASSAGES.items():
        share = TAUGHT_SHARE * count / sum(TAUGHT_PASSAGES.values())
        yield Source(read_documents(work / f"{name}.jsonl.gz"), share, teacher.LABELS)
    for language in LANGUAGES:
        documents = islice(generate(language, random.Random(0)), GENERATED_DOCUMENTS)
        yield Source(documents, GENERATED_SHARE / len(LANGUAGES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED_MODEL)
    parser.add_argument("--steps", type=int, default=STEPS)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    teach(data, work)
    batches = Batches(list(training_sources(data, work)), random.Random(0))
    export(fit(batches, arguments.steps, work / f"student-{arguments.steps}.pt"), arguments.out)


if __name__ == "__main__":
    main()
