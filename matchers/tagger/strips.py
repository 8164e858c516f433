"""Long text in overlapping strips of one length, which need no padding and leave no seam."""

import numpy as np

from matchers.arrays import Indexes

MARGIN = 12


def cut_strips(count: int, most: int, margin: int = MARGIN) -> tuple[Indexes, Indexes]:
    """Lay `count` words out so that each strip answers for at most `most` of them.

    Returns the words' numbers, a strip to a column, and for each word the place in that flattened
    table where it has context on both sides.
    """
    if count <= most:
        return np.arange(count)[:, None], np.arange(count)
    strips = -(-count // most)
    own = -(-count // strips)
    length = min(count, own + 2 * margin)
    firsts = np.clip(np.arange(strips) * own - margin, 0, count - length)
    words = np.arange(count)
    owners = words // own
    return firsts + np.arange(length)[:, None], (words - firsts[owners]) * strips + owners


def in_batches(strips: Indexes, most: int) -> list[Indexes]:
    batches = -(-strips.shape[1] // most)
    return np.array_split(strips, batches, axis=1) if batches > 1 else [strips]
