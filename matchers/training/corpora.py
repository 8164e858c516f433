"""The public data that the shipped model learns from, as each language's `corpora.toml` names it.

Without some text in languages that the model does not read, any foreign word passes for a name.
"""

import random
import re
import tomllib
from collections import ChainMap
from collections.abc import Iterator
from pathlib import Path

from dbs.lexicons import LANGUAGES_FOLDER
from matchers.corpus import read_documents
from matchers.documents import Document
from matchers.training.batches import Source

_FILES = sorted(LANGUAGES_FOLDER.glob("*/corpora.toml"))
_LISTED = [tomllib.loads(path.read_text("utf-8")) for path in _FILES]
# Each one's share of what is drawn from them, and the thousands of words taken from it at most.
LABELLED: dict[str, float] = dict(ChainMap(*(each.get("labelled", {}) for each in _LISTED)))
RAW: dict[str, int] = dict(ChainMap(*(each.get("raw", {}) for each in _LISTED)))
ANNOTATED = ("PERSON", "LOCATION", "ORG")
# Accuracy is reported on the dev parts of these, so calibration leaves them alone.
MEASURED_ON = ("uner_ewt-en", "webbnyheter-sv")

PASSAGE = re.compile(r".{200,1200}\n|.{1,1200}(?:\s|$)", re.DOTALL)
NAME_LIKE = re.compile(r"[a-zá-ž,] [A-ZÁ-Ž][a-zá-ž]")


def training_parts(data: Path, share: float, variants: int) -> Iterator[Source]:
    for name, weight in LABELLED.items():
        documents = read_documents(data / "ner" / f"{name}.train.jsonl.gz")
        yield Source(documents, share * weight / sum(LABELLED.values()), ANNOTATED, variants)


def calibration_parts(data: Path) -> Iterator[Source]:
    for name, weight in LABELLED.items():
        if name not in MEASURED_ON:
            documents = read_documents(data / "ner" / f"{name}.dev.jsonl.gz")
            yield Source(documents, weight, ANNOTATED, variants=0)


def sample_passages(data: Path, name: str) -> Iterator[Document]:
    """Passages of a raw text in random order, those with names tending to come first."""
    documents = read_documents(data / "text" / f"{name}.jsonl.gz")
    passages = dict.fromkeys(each for whole in documents for each in PASSAGE.findall(whole.text))
    rng, wanted = random.Random(0), 1000 * RAW[name]

    def lot(passage: str) -> float:
        return rng.expovariate(1 + min(6, len(NAME_LIKE.findall(passage))))

    for passage in sorted(passages, key=lot):
        yield Document(passage.strip())
        wanted -= len(passage.split())
        if wanted <= 0:
            return
