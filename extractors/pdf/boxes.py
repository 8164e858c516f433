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
    def in_view(cls, matrix: ArrayLike, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Self:
        """Those between opposite corners. Each term of the matrix is a number, or one a box."""
        a, b, c, d, e, f = np.asarray(matrix, float)
        xs, ys = np.array([x0, x1], float), np.array([y0, y1], float)
        corners = np.array([a * xs + c * ys + e, b * xs + d * ys + f])
        return cls(np.concatenate([corners.min(axis=1), corners.max(axis=1)]))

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
