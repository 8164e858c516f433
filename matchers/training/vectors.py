"""General-domain word vectors, which the encoder takes as they are and never changes."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from dbs.lexicons import Lexicon, fold_all
from matchers.arrays import Floats
from matchers.corpus import CorpusError, numbered_lines

UNIT = 24  # a standard deviation, as stored
MOST_WORDS_READ = 200_000
WIDTH_READ = 64


def no_vectors() -> Lexicon:
    return Lexicon.build({"": [0]}, np.int8)


def condense(words: Sequence[str], vectors: Floats, width: int) -> Lexicon:
    """Keep the main directions only, in a byte each. Of words that fold alike the first wins."""
    centred = vectors - vectors.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    main = centred @ directions[:, ::-1][:, :width]
    scaled = (UNIT * main / (main.std(axis=0) + 1e-6)).round().clip(-127, 127)
    return Lexicon.build(dict(zip(fold_all(words)[::-1], scaled[::-1], strict=True)), np.int8)


def side_by_side(first: Lexicon, second: Lexicon) -> Lexicon:
    keys = sorted({*first.trie, *second.trie})
    both = np.hstack([first.look_up(keys), second.look_up(keys)])
    return Lexicon.build(dict(zip(keys, both, strict=True)), np.int8)


def read_vectors(path: Path) -> Lexicon:
    """From fastText's text format, in which the commonest words come first."""
    rows = list(islice(_rows(path), MOST_WORDS_READ))
    if not rows:
        raise CorpusError(f"{path}: it holds no word vectors")
    words, vectors = zip(*rows, strict=True)
    return condense(words, np.stack(vectors), WIDTH_READ)


def _rows(path: Path) -> Iterator[tuple[str, Floats]]:
    width = 0
    for number, line in numbered_lines(path):
        word, *values = line.rstrip(" \r\n").split(" ")
        is_heading = number == 1 and len(values) == 1 and word.isdigit()
        if is_heading or not line.strip():
            continue
        width = width or len(values)
        try:
            vector = np.array(values, np.float32)
            if not width or len(vector) != width or not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            expected = f"a word and {width or 'its'} numbers"
            raise CorpusError(f"{path}:{number}: expected {expected}") from None
        if word.isalnum():  # nothing else is ever one word here
            yield word, vector
