"""Many boxes as one array, so that a question is asked of them all at once."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from extractors.pdf.bulk import Floats, Integers, Mask
from extractors.text.layout import Box


class Boxes:
    """
    >>> boxes = Boxes(np.array([Box(0, 0, 4, 2), Box(10, 0, 14, 2)], float).T)
    >>> list(boxes[boxes.are_in(Box(8, 0, 20, 5))])
    [Box(left=10.0, top=0.0, right=14.0, bottom=2.0)]
    """

    left: Floats
    top: Floats
    right: Floats
    bottom: Floats

    def __init__(self, edges: Floats) -> None:
        self.edges = edges
        self.left, self.top, self.right, self.bottom = edges

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(np.concatenate([part.edges for part in parts], axis=1))

    @classmethod
    def in_view(cls, matrix: ArrayLike, corners: ArrayLike) -> Self:
        """Between opposite `corners`: x0, y0, x1 and y1. There is one matrix, or one for each."""
        terms, points = np.reshape(matrix, (3, 2, -1)), np.asarray(corners, float)
        one, other = points[::2, None] * terms[0] + points[1::2, None] * terms[1] + terms[2]
        return cls(np.concatenate([np.minimum(one, other), np.maximum(one, other)]))

    def __len__(self) -> int:
        return len(self.left)

    def __iter__(self) -> Iterator[Box]:
        return map(Box, *self.edges.tolist())

    def __getitem__(self, chosen: Mask | Integers) -> Self:
        return type(self)(self.edges[:, chosen])

    @property
    def width(self) -> Floats:
        return self.right - self.left

    @property
    def height(self) -> Floats:
        return self.bottom - self.top

    @cached_property
    def x(self) -> Floats:
        return (self.left + self.right) / 2

    @cached_property
    def y(self) -> Floats:
        return (self.top + self.bottom) / 2

    def are_in(self, area: Box) -> Mask:
        """Whether each one's middle is."""
        x, y = self.x, self.y
        return (area.left <= x) & (x <= area.right) & (area.top <= y) & (y <= area.bottom)

    def around_runs(self, starts: Integers) -> Self:
        """The box around each run, which goes from one of the `starts` to the next."""
        least = np.minimum.reduceat(self.edges[:2], starts, axis=1)
        most = np.maximum.reduceat(self.edges[2:], starts, axis=1)
        return type(self)(np.concatenate([least, most]))


NO_BOXES = Boxes(np.empty((4, 0)))
