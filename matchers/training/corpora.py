"""The public data that the shipped model learns from, as each language's `corpora.toml` names it.

Without some text in languages that the model does not read, any foreign word passes for a name.
"""

import random
import re
import sys
import tomllib
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from dbs.lexicons import LANGUAGES_FOLDER
from matchers.corpus import read_documents, write_documents
from matchers.documents import Document, Span
from matchers.labels import TAGGED_LABELS, UNSURE
from matchers.training.batches import Source

_FILES = sorted(LANGUAGES_FOLDER.glob("*/corpora.toml"))
_LISTED = [tomllib.loads(path.read_text("utf-8")) for path in _FILES]
# Each one's share of what is drawn from them, and the thousands of words taken from it at most.
LABELLED: dict[str, float] = dict(ChainMap(*(each.get("labelled", {}) for each in _LISTED)))
RAW: dict[str, int] = dict(ChainMap(*(each.get("raw", {}) for each in _LISTED)))
ANNOTATED = ("PERSON", "LOCATION", "ORG")
# Accuracy is reported on the dev parts of these, so calibration leaves them alone.
MEASURED_ON = (
    "uner_ewt-en",
    "webbnyheter-sv",
    "btc-en",
    "wnut17-en",
    "uner_snk-sk",
    "echr-fr",
    "echr-es",
)

PASSAGE = re.compile(r".{200,1200}\n|.{1,1200}(?:\s|$)", re.DOTALL)
CODE_PACKAGES = ("extractors", "scanner")
DOCTEST = re.compile(r">>>.*?\"{3}", re.DOTALL)  # its examples name people
TITLE = re.compile(r"(?:M|MM|Mmes?|Mlle|Me|Dr|(?:[EeLl][la] )?(?:Sra?|[Ss]eñora?))\.? (?=\w)")
NAME_LIKE = re.compile(r"[a-zá-ž,] [A-ZÁ-Ž][a-zá-ž]")


def training_parts(data: Path, share: float, variants: int) -> Iterator[Source]:
    for name, weight in LABELLED.items():
        documents = map(_by_our_rules, read_documents(data / "ner" / f"{name}.train.jsonl.gz"))
        yield Source(documents, share * weight / sum(LABELLED.values()), ANNOTATED, variants)


def calibration_parts(data: Path) -> Iterator[Source]:
    for name, weight in LABELLED.items():
        if name not in MEASURED_ON:
            documents = map(_by_our_rules, read_documents(data / "ner" / f"{name}.dev.jsonl.gz"))
            yield Source(documents, weight, ANNOTATED, variants=0)


def program_code(share: float) -> Source:
    """The source code of our readers and scanner, in which no word is about a person."""
    root = Path(__file__).parents[2]
    paths = sorted(path for name in CODE_PACKAGES for path in (root / name).rglob("*.py"))
    texts = (DOCTEST.sub("", path.read_text("utf-8")) for path in paths)
    return Source(map(Document, texts), share, set(TAGGED_LABELS) - {"ORG", "LOCATION", "DATE"})


def kept(stem: Path, make: Callable[[], Iterable[Document]]) -> Iterator[Document]:
    """Read documents from a file, which is first made if it is missing."""
    if not (path := stem.with_suffix(".jsonl.gz")).exists():
        print(f"Making {stem.name}", file=sys.stderr)
        write_documents(path, make())
    return read_documents(path)


def _by_our_rules(document: Document) -> Document:
    """Keep the labels that all corpora share. Some count handles and titles as part of a name."""
    spans = []
    for start, end, label in document.spans:
        if "@" in document.text[max(0, start - 2) : start + 1]:
            spans.append(Span(start, end, UNSURE))
        elif label in ANNOTATED:
            title = TITLE.match(document.text, start, end) if label == "PERSON" else None
            spans.append(Span(title.end() if title else start, end, label))
    return replace(document, spans=tuple(spans))


def sample_passages(data: Path, name: str, most: int) -> Iterator[Document]:
    """Passages of a raw text in random order, those with names tending to come first."""
    documents = read_documents(data / "text" / f"{name}.jsonl.gz")
    passages = dict.fromkeys(each for whole in documents for each in PASSAGE.findall(whole.text))
    rng, wanted = random.Random(0), 1000 * most

    def lot(passage: str) -> float:
        return rng.expovariate(1 + min(6, len(NAME_LIKE.findall(passage))))

    for passage in sorted(passages, key=lot):
        yield Document(passage.strip())
        wanted -= len(passage.split())
        if wanted <= 0:
            return
