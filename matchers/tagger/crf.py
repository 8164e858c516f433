"""From the network's scores to each tag's probability, by the forward-backward algorithm."""

import numpy as np

from matchers.arrays import Floats

LEAST_LIKELIHOOD = 1e-12  # keeps a path open where the scores favour a forbidden transition


def marginals(likelihoods: Floats, transitions: Floats) -> Floats:
    """`likelihoods` is word by strip by tag, `transitions` from-tag by to-tag; neither is a log."""
    likelihoods = likelihoods + np.float32(LEAST_LIKELIHOOD)
    # Both directions in one pass, since NumPy's cost here is by the call.
    evidence = np.stack([likelihoods, likelihoods[::-1]], axis=1)
    steps = np.stack([transitions, transitions.T])
    totals = np.ones((len(transitions), 1), np.float32)
    beliefs = np.ones_like(evidence)
    for word in range(1, len(evidence)):
        belief = (beliefs[word - 1] * evidence[word - 1]) @ steps
        np.divide(belief, belief @ totals, out=beliefs[word])
    joint: Floats = beliefs[:, 0] * likelihoods * beliefs[::-1, 1]
    joint /= joint @ totals
    return joint
