"""The words that have a learned vector, of which the language model predicts the commonest."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dbs.lexicons import Language, Lexicon, fold_all
from matchers.arrays import Indexes
from matchers.lexical import Shape, describe, with_languages
from matchers.training.anonymity.names import LEEWAY, identifying

VOCABULARY_ROWS = 60_000
PREDICTED_ROWS = 12_000  # predicting them all would take most of the time on a CPU
FIRST_WORD_ROW = len(Shape)  # any other word is predicted as its shape
EVERYDAY_FREQUENCY = 38
LEAST_COUNT = 3


def choose_vocabulary(
    forms: Sequence[str], counts: Indexes, added: Sequence[Language] = ()
) -> Lexicon:
    """Give rows to the commonest words, but to none that the leak test takes for a name.

    A rare word must also be in lower case more often than capitalised: augmentation lowers a name
    that recurs, but only now and then.
    """
    recurring = np.flatnonzero(counts >= LEAST_COUNT)
    words = [forms[number] for number in recurring.tolist()]
    entries = with_languages(words, describe(words), added)
    is_everyday = entries["frequency"] >= EVERYDAY_FREQUENCY
    is_plain = np.isin(entries["shape"], [Shape.LOWER, Shape.SIGN])
    is_capitalised = entries["shape"] == Shape.CAPITALISED
    votes = np.select([is_everyday | is_plain, is_capitalised], [1, -1]) * counts[recurring]
    totals: Counter[str] = Counter()
    for key, count in zip(fold_all(words), votes.tolist(), strict=True):
        totals[key] += count
    ranked = [key for key, _ in (+totals).most_common()]
    names = identifying(ranked, known=(), leeway=LEEWAY)
    commonest = [key for key in ranked if key not in names][: VOCABULARY_ROWS - FIRST_WORD_ROW]
    rows = {key: row for row, key in enumerate(commonest, FIRST_WORD_ROW)}
    return Lexicon.build(rows, np.uint16)
