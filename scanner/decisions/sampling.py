"""Draws a random sample of files from each level, and tells from its answers what was missed."""

import math
import random
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import count
from typing import NamedTuple

import sqlalchemy as sa

from dbs.index import samples
from dbs.index.records import DISMISSED, UNREAD
from dbs.index.samples import Sample
from dbs.index.samples import SampledFile as SampledFile  # a part of the API
from dbs.index.tables import Chosen
from scanner.decisions.intervals import Interval, Tally, sensitive_files, share_found
from scanner.display import counted
from scanner.errors import UsageError
from scanner.policy import Level
from scanner.scoring import FLAGGED

# How much likelier a file is to be drawn than one of the level none. Most misses name someone.
WEIGHTS: dict[str, int] = {
    Level.HIGH: 1,
    Level.MEDIUM: 1,
    Level.LOW: 3,
    DISMISSED: 3,
    Level.NONE: 1,
}
SHARE_OF_FLAGGED = 1 / 3
LEAST_OF_A_STRATUM = 2
LEAST_SIZE, MOST_SIZE = LEAST_OF_A_STRATUM * len(WEIGHTS), 100_000
SEEDS = range(2**32)


class Draw(NamedTuple):
    """A sample that has yet to be stored."""

    seed: int
    unread: int
    files: list[SampledFile]


@dataclass(frozen=True)
class SampleResult:
    """What the answers so far say about the files as they were when the sample was drawn."""

    number: int
    seed: int
    folders: list[str]  # none for the whole index
    size: int
    judged: int
    skipped: int  # without an answer, though a later file has one
    flagged: int  # of all the files there, like the next two
    unflagged: int
    unread: int  # which no figure covers
    precision: Interval | None  # the share of the flagged files that are sensitive, if any are
    missed: Interval  # the number of sensitive files that are not flagged
    recall: Interval  # the share of the sensitive files that are flagged
    missed_paths: list[str]  # of those in the sample

    @property
    def lines(self) -> list[str]:
        """Say it in sentences."""
        lines = [f"Sample {self.number}: {self.judged:,} of {counted(self.size, 'file')} judged."]
        if self.judged and self.precision:
            flagged = counted(self.flagged, "flagged file")
            lines.append(f"Precision: {_percent(self.precision)} of {flagged}.")
        if self.judged:
            estimate, low, high = astuple(self.missed)
            missed = _with_limits(estimate, f"{estimate or 0:,.0f}", f"{low:,.0f}", f"{high:,.0f}")
            lines.append(f"Missed: {missed} of {counted(self.unflagged, 'unflagged file')}.")
            lines.append(f"Found: {_percent(self.recall)} of the sensitive files that were read.")
            lines.append("The ranges are 95% confidence intervals.")
        if self.skipped:
            skipped = counted(self.skipped, "skipped file")
            lines.append(f"They allow for either answer to {skipped}: judge those to narrow them.")
        if self.unread:
            lines.append(f"Unread, and so in none of the figures: {counted(self.unread, 'file')}.")
        return lines


def draw(connection: sa.Connection, chosen: Chosen, size: int, seed: int | None) -> Draw:
    """Draw from the chosen files. The same files and seed give the same sample."""
    if not LEAST_SIZE <= size <= MOST_SIZE:
        raise UsageError(f"a sample has from {LEAST_SIZE} to {MOST_SIZE:,} files, not {size:,}")
    if (seed := secrets.choice(SEEDS) if seed is None else seed) not in SEEDS:
        raise UsageError(f"a seed is a whole number from 0 to {SEEDS[-1]}, not {seed}")
    sizes = samples.strata_sizes(connection, chosen)
    unread = sizes.pop(UNREAD, 0)
    if not sizes:
        raise UsageError("no file there was read, so there is nothing to draw from")
    chance = random.Random(seed)
    places = {
        name: set(chance.sample(range(sizes[name]), share))
        for name, share in sorted(allocate(sizes, size).items())
    }
    counters = {name: count() for name in sizes}
    drawn = [
        (path, digest, name, sizes[name])
        for path, digest, name in samples.by_path(connection, chosen)
        if name in sizes and next(counters[name]) in places[name]
    ]
    chance.shuffle(drawn)  # so that whoever stops early has still judged a random sample
    return Draw(seed, unread, [SampledFile(turn, *each) for turn, each in enumerate(drawn, 1)])


def allocate(sizes: Mapping[str, int], size: int) -> dict[str, int]:
    """Share a sample out among strata of these sizes. What one has no files for goes to the others.

    >>> allocate({"high": 5, "low": 1_000, "none": 9_000}, 205)
    {'high': 5, 'low': 50, 'none': 150}
    """

    def share(name: str) -> float:
        is_flagged = name in FLAGGED
        side = sum(WEIGHTS[each] * sizes[each] for each in sizes if (each in FLAGGED) == is_flagged)
        of_side = SHARE_OF_FLAGGED if is_flagged else 1 - SHARE_OF_FLAGGED
        return of_side * WEIGHTS[name] * sizes[name] / side

    shares = {name: share(name) for name in sorted(sizes)}
    taken = {name: min(sizes[name], LEAST_OF_A_STRATUM) for name in shares}
    for _ in range(min(size, sum(sizes.values())) - sum(taken.values())):
        with_more = (name for name in shares if taken[name] < sizes[name])
        taken[max(with_more, key=lambda name: shares[name] / (taken[name] + 0.5))] += 1
    return taken


def sample_numbered(connection: sa.Connection, number: int | None) -> Sample:
    """Give the sample with this number, or else the latest."""
    known = [each for each in samples.list_samples(connection) if number in (None, each.number)]
    if not known:
        raise UsageError(
            "no sample was drawn" if number is None else f"there is no sample {number}"
        )
    return known[-1]


def judge(
    connection: sa.Connection, number: int, turn: int, is_sensitive: bool | None, author: str
) -> None:
    """Store the answer for a file in a sample. None takes an answer back."""
    drawn = samples.files_of(connection, sample_numbered(connection, number).number)
    if not 1 <= turn <= len(drawn):
        raise UsageError(f"sample {number} has the files 1 to {len(drawn)}, and no file {turn}")
    samples.set_answer(connection, number, turn, is_sensitive, author)


def result_of(sample: Sample, drawn: Sequence[SampledFile]) -> SampleResult:
    tallies = _tallies(drawn)
    flagged = [tally for name, tally in tallies.items() if name in FLAGGED]
    others = [tally for name, tally in tallies.items() if name not in FLAGGED]
    precision = None
    if files := sum(each.files for each in flagged):
        estimate, low, high = astuple(sensitive_files(flagged))
        precision = Interval(estimate and estimate / files, low / files, high / files)
    return SampleResult(
        sample.number,
        sample.seed,
        sample.folders,
        size=len(drawn),
        judged=sum(each.is_sensitive is not None for each in drawn),
        skipped=sum(each.skipped for each in tallies.values()),
        flagged=files,
        unflagged=sum(each.files for each in others),
        unread=sample.unread,
        precision=precision,
        missed=sensitive_files(others),
        recall=share_found(flagged, others),
        missed_paths=[it.path for it in drawn if it.is_sensitive and it.stratum not in FLAGGED],
    )


def _tallies(drawn: Sequence[SampledFile]) -> dict[str, Tally]:
    """Count each stratum up to the last file with an answer. Those after it were not chosen."""
    last = max((each.turn for each in drawn if each.is_sensitive is not None), default=0)
    answers = Counter((each.stratum, each.is_sensitive) for each in drawn if each.turn <= last)
    return {
        name: Tally(files, answers[name, True], answers[name, False], answers[name, None])
        for name, files in sorted({(each.stratum, each.stratum_files) for each in drawn})
    }


def _percent(share: Interval) -> str:
    """Round the limits outwards, so that no range claims more than is known."""
    low, high = math.floor(round(100 * share.low, 6)), math.ceil(round(100 * share.high, 6))
    return _with_limits(share.estimate, f"{share.estimate or 0:.0%}", f"{low}%", f"{high}%")


def _with_limits(estimate: float | None, shown: str, low: str, high: str) -> str:
    if low == high:
        return low
    return f"{low} to {high}" if estimate is None else f"about {shown} ({low} to {high})"
