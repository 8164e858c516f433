"""Documents to batches: strips of words cut at random from each source's text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from matchers.arrays import Indexes
from matchers.documents import Document
from matchers.labels import TAGGED_LABELS
from matchers.training.augmentation import augment
from matchers.training.fitting import DEVICE
from matchers.training.table import WORD, Forms, tabulate
from matchers.training.tagset import allowed_tags


@dataclass(frozen=True)
class Source:
    documents: Iterable[Document]
    share: float
    annotated: Collection[str] = TAGGED_LABELS
    variants: int = 1  # augmented copies to train on; with 0, the text as it is


@dataclass(frozen=True)
class Batch:
    """Laid out word by strip."""

    words: Indexes  # their numbers in `Batches.forms`
    spaces: Tensor
    allowed: Tensor  # for each word, the weight of every tag that may be the true one


class Batches:
    def __init__(self, sources: Iterable[Source]) -> None:
        forms, rng = Forms(), np.random.default_rng(0)
        tables, shares, allowed = [], [], []
        for source in sources:
            table = tabulate(source.documents, forms)
            variants = [augment(table, forms, rng) for _ in range(source.variants)]
            tables.append(np.concatenate(variants or [table]))
            shares.append(source.share)
            allowed.append(allowed_tags(source.annotated))
        self.forms = forms.listed()
        self._table = np.concatenate(tables)
        self._sizes = np.array(list(map(len, tables)))
        self._shares = np.array(shares) / sum(shares)
        self._allowed = np.stack(allowed)

    def counts(self) -> Indexes:
        """How often each form occurs."""
        return np.bincount(self._table[:, WORD], minlength=len(self.forms))

    def draw(self, size: int, lengths: Sequence[int], rng: Generator) -> Batch:
        """About `size` words, in strips that all have one of these lengths."""
        length = rng.choice(lengths)
        sources = rng.choice(len(self._sizes), max(1, size // length), p=self._shares)
        sizes, starts = self._sizes[sources], (self._sizes.cumsum() - self._sizes)[sources]
        rows = starts + (rng.integers(sizes) + np.arange(length)[:, None]) % sizes
        words, spaces, tags = self._table[rows].transpose(2, 0, 1)
        allowed = on_device(self._allowed)[on_device(sources), on_device(tags)]
        return Batch(words, on_device(spaces), allowed)


def on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE)
