"""Estimates from a stratified sample how many files are sensitive, with a confidence interval.

The usual normal interval has no width when a sample holds no sensitive file, which is just when it
is needed. So each stratum gets its exact (hypergeometric) confidence distributions, one for each
limit, and those of all strata are added up. This is known as melding.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TAIL = 0.025  # on each side, for 95% confidence
DRAWS = 20_000


class Tally(NamedTuple):
    """Counts the files of one stratum, and what those in its sample turned out to be."""

    files: int
    sensitive: int
    harmless: int
    skipped: int = 0  # perhaps for what they are, so each limit assumes the worst of them


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% confidence limits. It is None until every stratum has an answer."""

    estimate: float | None
    low: float
    high: float


def sensitive_files(strata: Sequence[Tally]) -> Interval:
    """Estimate how many files in these strata are sensitive.

    >>> sensitive_files([Tally(files=40, sensitive=3, harmless=37)])
    Interval(estimate=3.0, low=3.0, high=3.0)
    >>> none_seen = sensitive_files([Tally(files=10_000, sensitive=0, harmless=100)])
    >>> none_seen.estimate, none_seen.low, round(none_seen.high, -2)
    (0.0, 0.0, 400.0)
    """
    least, most = _limits(strata)
    return _interval(_estimate(strata), least, most)


def share_found(flagged: Sequence[Tally], others: Sequence[Tally]) -> Interval:
    """Estimate which share of all the sensitive files is among the flagged ones."""
    least, most = _limits(flagged)
    least_missed, most_missed = _limits(others)
    found, missed = _estimate(flagged), _estimate(others)
    total = None if found is None or missed is None else found + missed
    return _interval(
        (found or 0) / total if total else None,
        least / np.maximum(least + most_missed, 1),
        1 - least_missed / np.maximum(most + least_missed, 1),
    )


def _estimate(strata: Sequence[Tally]) -> float | None:
    if any(each.sensitive + each.harmless == 0 for each in strata):
        return None
    return sum((files * yes / (yes + no) for files, yes, no, _ in strata), 0.0)


def _limits(strata: Sequence[Tally]) -> NDArray[np.int64]:
    """Draw totals of sensitive files from the lower and the upper confidence distribution."""
    return sum(starmap(_limits_of_one, enumerate(strata)), np.zeros((2, DRAWS), np.int64))


@lru_cache(maxsize=64)
def _limits_of_one(position: int, stratum: Tally) -> NDArray[np.int64]:
    files, sensitive, harmless, skipped = stratum
    random = np.random.default_rng([position, *stratum])  # so the same answers give the same limits
    least = _at_least(files, sensitive, harmless + skipped, random)
    return np.stack([least, files - _at_least(files, harmless, sensitive + skipped, random)])


def _at_least(files: int, hits: int, others: int, random: np.random.Generator) -> NDArray[np.int64]:
    share = random.beta(hits, others + 1, DRAWS) if hits else np.zeros(DRAWS)
    return hits + random.binomial(files - hits - others, share)


def _interval(
    estimate: float | None, least: NDArray[np.float64], most: NDArray[np.float64]
) -> Interval:
    low = float(np.quantile(least, TAIL, method="lower"))
    return Interval(estimate, low, float(np.quantile(most, 1 - TAIL, method="higher")))
