"""The words that have a learned vector, of which the language model predicts the commonest."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dbs.lexicons import Lexicon, fold_all
from matchers.arrays import Indexes
from matchers.lexical import Shape, describe

VOCABULARY_ROWS = 60_000
PREDICTED_ROWS = 12_000  # predicting them all would take most of the time on a CPU
FIRST_WORD_ROW = len(Shape)  # any other word is predicted as its shape
EVERYDAY_FREQUENCY = 38
LEAST_COUNT = 3


def choose_vocabulary(forms: Sequence[str], counts: Indexes) -> Lexicon:
    """The commonest words first. A rare word counts only where it is in lower case.

    That keeps out most names, but not one that recurs so often that augmentation lowers it too.
    """
    recurring = np.flatnonzero(counts >= LEAST_COUNT)
    words = [forms[number] for number in recurring.tolist()]
    entries = describe(words)
    is_plain = np.isin(entries["shape"], [Shape.LOWER, Shape.SIGN])
    is_known = entries["frequency"] >= np.where(is_plain, 0, EVERYDAY_FREQUENCY)
    totals: Counter[str] = Counter()
    for key, count in zip(fold_all(words), (counts[recurring] * is_known).tolist(), strict=True):
        totals[key] += count
    commonest = (+totals).most_common(VOCABULARY_ROWS - FIRST_WORD_ROW)
    rows = {key: row for row, (key, _) in enumerate(commonest, FIRST_WORD_ROW)}
    return Lexicon.build(rows, np.uint16)
