"""Documents to batches: strips of words cut at random from each source's text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from matchers.arrays import Floats, Indexes
from matchers.documents import Document
from matchers.labels import TAGGED_LABELS
from matchers.training.augmentation import augment, reword
from matchers.training.fitting import DEVICE
from matchers.training.table import WORD, Forms, tabulate
from matchers.training.tagset import allowed_tags


@dataclass(frozen=True)
class Source:
    documents: Iterable[Document]
    share: float
    annotated: Collection[str] = TAGGED_LABELS
    variants: int = 1  # augmented copies to train on; with 0, the text as it is
    advice: Floats | None = None  # another model's likelihood of each tag, for each word
    dictionary: Sequence[str] = ()  # ordinary words for its variants, commonest first


@dataclass(frozen=True)
class Batch:
    """Laid out word by strip."""

    words: Indexes  # their numbers in `Batches.forms`
    spaces: Tensor
    allowed: Tensor  # for each word, the weight of every tag that may be the true one
    sources: Indexes  # the number of each strip's
    places: Indexes  # where each word stands in its source


class Batches:
    def __init__(self, sources: Iterable[Source]) -> None:
        forms, rng = Forms(), np.random.default_rng(0)
        tables, shares, allowed = [], [], []
        self._advice = []
        for source in sources:
            table = tabulate(source.documents, forms)
            copies = [table] * source.variants
            if source.dictionary:
                copies = [reword(each, forms, source.dictionary, rng) for each in copies]
            variants = [augment(each, forms, rng) for each in copies]
            tables.append(np.concatenate(variants or [table]))
            shares.append(source.share)
            allowed.append(allowed_tags(source.annotated))
            self._advice.append(source.advice)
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
        places = (rng.integers(sizes) + np.arange(length)[:, None]) % sizes
        words, spaces, tags = self._table[starts + places].transpose(2, 0, 1)
        allowed = on_device(self._allowed)[on_device(sources), on_device(tags)]
        return Batch(words, on_device(spaces), allowed, sources, places)

    def advice(self, batch: Batch) -> dict[int, Floats]:
        """Give the advice on each strip that has any, by the strip's number."""
        return {
            strip: advice.take(batch.places[:, strip], axis=0, mode="wrap")  # variants follow on
            for strip, source in enumerate(batch.sources.tolist())
            if (advice := self._advice[source]) is not None
        }


def on_device(array: np.ndarray) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE)
