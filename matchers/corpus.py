"""Files of labelled documents: JSON Lines and CoNLL, gzipped or not."""

import gzip
import json
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from matchers.documents import Document, Span
from matchers.labels import CONTINUING, split_tag

LEVELS = (None, "none", "low", "medium", "high")
NumberedLines = Iterable[tuple[int, str]]
Known = Collection[str] | None


class CorpusError(Exception):
    """A labelled file is wrong. The message names the file and the line."""


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from enumerate(file, 1)
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        raise CorpusError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None


def read_documents(path: Path, known: Known = None) -> Iterator[Document]:
    """If `known` is given, any other label is an error."""
    lines = list(numbered_lines(path))
    first = next((line for _, line in lines if line.strip()), "")
    is_json = first.lstrip().startswith("{")
    return (_json_documents if is_json else _conll_documents)(lines, path, known)


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    """Write all or nothing, so that a stage whose file exists is finished."""
    unfinished = path.with_suffix(".part")
    with gzip.open(unfinished, "wt", compresslevel=4, encoding="utf-8") as lines:
        for document in documents:
            spans = [span._asdict() for span in document.spans]
            print(
                json.dumps({"text": document.text, "spans": spans}, ensure_ascii=False), file=lines
            )
    unfinished.replace(path)


def _json_documents(lines: NumberedLines, path: Path, known: Known) -> Iterator[Document]:
    for number, line in lines:
        try:
            if line.strip():
                document = _checked_document(json.loads(line), f"{path.name}:{number}")
                _check_labels((span.label for span in document.spans), known, f"{path}:{number}")
                yield document
        except KeyError as error:
            raise CorpusError(f"{path}:{number}: the key {error} is missing") from None
        except (ValueError, TypeError) as error:
            raise CorpusError(f"{path}:{number}: {error}") from None


def _check_labels(labels: Iterable[str], known: Known, place: str) -> None:
    for label in labels:
        if known is not None and label not in known:
            raise CorpusError(f"{place}: no label {label!r}; there are {', '.join(sorted(known))}")


def _checked_document(record: dict[str, Any], place: str) -> Document:
    text, level = record["text"], record.get("level")
    if not isinstance(text, str) or not isinstance(record.get("lang"), str | None):
        raise TypeError("text and lang must be strings")
    if level not in LEVELS:
        raise ValueError(f"the level {level!r} is not one of none, low, medium and high")
    spans = sorted(Span(s["start"], s["end"], s["label"]) for s in record.get("spans", ()))
    free = 0
    for start, end, label in spans:
        if (type(start), type(end), type(label)) != (int, int, str):
            raise TypeError("a span needs two whole numbers and a label")
        if not 0 <= start < end <= len(text):
            raise ValueError(f"the span {start}-{end} is not within the {len(text)} characters")
        if start < free:
            raise ValueError(f"the span {start}-{end} overlaps the one before it")
        free = end
    return Document(text, tuple(spans), str(record.get("id", place)), record.get("lang"), level)


def _conll_documents(lines: NumberedLines, path: Path, known: Known) -> Iterator[Document]:
    """A word first and its tag last on each line. A sentence becomes a line of the text."""
    for is_start, rows in groupby(lines, lambda row: row[1].startswith("-DOCSTART-")):
        if not is_start:
            yield _conll_document(list(rows), path, known)


def _conll_document(rows: list[tuple[int, str]], path: Path, known: Known) -> Document:
    pieces: list[str] = []
    spans: list[Span] = []
    start, open_label = 0, ""
    for number, line in rows:
        if line.startswith("# ") and " = " in line:
            continue
        if not line.strip():
            if pieces:
                pieces[-1] = "\n"  # in place of the space after the last word
            open_label = ""
            continue
        word, *others = line.split()
        tag = others[-1] if others else ""
        place, label = ("", "") if tag == "O" else split_tag(tag)
        if tag != "O" and not (place and label):
            raise CorpusError(f"{path}:{number}: expected a word and a tag such as O or B-PERSON")
        _check_labels(filter(None, [label]), known, f"{path}:{number}")
        end = start + len(word)
        if place in CONTINUING and label == open_label:
            spans[-1] = spans[-1]._replace(end=end)
        elif label:
            spans.append(Span(start, end, label))
        pieces += [word, " "]
        start, open_label = end + 1, label
    return Document("".join(pieces), tuple(spans), f"{path.name}:{rows[0][0]}")
