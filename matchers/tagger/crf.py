"""From the network's scores to each tag's probability, by the forward-backward algorithm."""

import numpy as np
from numpy.typing import NDArray

from matchers.arrays import Floats
from matchers.tagger.strips import cut_strips

LEAST_LIKELIHOOD = 1e-12  # keeps a path open where the scores favour a forbidden transition
UNSCALED_WORDS = 8  # so many of the least likelihoods, from both sides, still fit a double
PIECE_WORDS = 48  # for one strip


def both_ways(transitions: Floats) -> NDArray[np.float64]:
    """From-tag by to-tag, and its transpose, as one matrix that takes a step in each direction."""
    nothing = np.zeros_like(transitions)
    return np.block([[transitions, nothing], [nothing, transitions.T]]).astype(np.float64)


def marginals_in_pieces(likelihoods: Floats, steps: NDArray[np.float64]) -> Floats:
    """Nearly the same in fewer steps, which a few strips are too little work for.

    The chain has forgotten a word by the time it has crossed a piece's margin.
    """
    words, strips, tags = likelihoods.shape
    if words <= 2 * PIECE_WORDS * strips:
        return marginals(likelihoods, steps)
    pieces, kept = cut_strips(words, PIECE_WORDS * strips)
    found = marginals(likelihoods[pieces].reshape(len(pieces), -1, tags), steps)
    return found.reshape(-1, strips, tags)[kept]


def marginals(likelihoods: Floats, steps: NDArray[np.float64]) -> Floats:
    """`likelihoods` is word by strip by tag, `steps` is from `both_ways`; neither is a log."""
    words, strips, tags = likelihoods.shape
    # Both directions in one pass, since NumPy's cost here is by the call.
    evidence = np.concatenate([likelihoods, likelihoods[::-1]], axis=2, dtype=np.float64)
    evidence += LEAST_LIKELIHOOD
    beliefs, ones = np.empty_like(evidence), np.ones((tags, 1))
    beliefs[0] = 1
    for word, (belief, seen, following) in enumerate(
        zip(beliefs, evidence, beliefs[1:], strict=False), 1
    ):
        seen *= belief
        np.dot(seen, steps, following)
        if word % UNSCALED_WORDS == 0:
            each_way = following.reshape(-1, tags)
            each_way /= each_way.dot(ones)
    evidence[-1] *= beliefs[-1]
    joint = (evidence[:, :, :tags] * beliefs[::-1, :, tags:]).reshape(-1, tags)
    joint /= joint.dot(ones)
    return joint.reshape(words, strips, tags).astype(np.float32)
