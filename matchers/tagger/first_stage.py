"""A small network that tags easy stretches, and says which words the BiLSTM-CRF must read."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from matchers.arrays import Floats, Indexes, Mask
from matchers.tagger.runtime import open_session

# No level depends on these, so they alone may be settled without the BiLSTM-CRF.
EASY_LABELS = ("LOCATION", "ORG", "DATE", "TIME")
LEAST_SUSPICION = 0.04  # of any other label
LEAST_CERTAINTY = 0.6  # of the likeliest tag


class FirstStage:
    def __init__(self, path: Path, tags: Sequence[str]) -> None:
        self._session = open_session(path)
        self._personal = np.array([tag[2:] not in ("", *EASY_LABELS) for tag in tags], np.float32)

    def tag(self, vectors: Floats, spaces: Indexes) -> tuple[Floats, Mask]:
        """Give the probability of each tag for a run of words, and tell which words are hard."""
        tags = self._session.run(None, {"vectors": vectors, "spaces": spaces})[0]
        is_hard = tags @ self._personal >= LEAST_SUSPICION
        unsure = (tags[:, 0] < LEAST_CERTAINTY).nonzero()[0]
        is_hard[unsure] |= tags[unsure].max(axis=1) < LEAST_CERTAINTY
        return tags, is_hard


def widened(chosen: Mask, reach: int) -> Mask:
    """
    >>> widened(np.arange(6) == 1, 2).astype(int).tolist()
    [1, 1, 1, 1, 0, 0]
    """
    return np.convolve(chosen, np.ones(2 * reach + 1, np.float32))[reach:-reach] > 0
