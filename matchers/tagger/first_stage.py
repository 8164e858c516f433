"""A small network that tags easy stretches, and says which words the BiLSTM-CRF must read."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from matchers.arrays import Floats, Indexes, Mask
from matchers.tagger.runtime import open_session

# A word is hard if a label's probability lies in its range. Private matters are told in everyday
# words, so a faint sign is enough. The last three decide no level.
DOUBTFUL = {
    "HEALTH": (0.04, np.inf),  # not 1, which a rounded sum can pass
    "MATTER": (0.06, np.inf),
    "CODE": (0.1, 0.96),
    "SECRET": (0.15, 0.96),
    "PERSON": (0.15, 0.96),
    "ADDRESS": (0.2, 0.96),
    "AGE": (0.2, 0.96),
    "JOB_TITLE": (0.3, 0.96),
    "ORG": (0.3, 0.7),
    "LOCATION": (0.3, 0.7),
    "DATE": (0.3, 0.7),
}


class FirstStage:
    def __init__(self, path: Path, tags: Sequence[str]) -> None:
        self._session = open_session(path)
        labels = [[tag[2:] == label for tag in tags] for label in DOUBTFUL]
        self._by_label = np.array(labels, np.float32)
        self._least, self._most = np.array(list(DOUBTFUL.values()), np.float32).T[..., None]

    def tag(self, vectors: Floats, spaces: Indexes) -> tuple[Floats, Mask]:
        """Give the probability of each tag for a run of words, and tell which words are hard."""
        tags = self._session.run(None, {"vectors": vectors, "spaces": spaces})[0]
        labels = self._by_label @ tags.T
        return tags, np.logical_or.reduce((labels >= self._least) & (labels <= self._most))


def widened(chosen: Mask, reach: int) -> Mask:
    """
    >>> widened(np.arange(6) == 1, 2).astype(int).tolist()
    [1, 1, 1, 1, 0, 0]
    """
    return np.convolve(chosen, np.ones(2 * reach + 1, np.float32))[reach:-reach] > 0
