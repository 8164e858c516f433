"""Simulates how often the intervals of `drivesift sample` cover the truth, on invented shares.

python -m benchmarks.sample_coverage [RUNS]
"""

import math
import random
import sys
from collections import Counter
from datetime import datetime
from statistics import median
from typing import NamedTuple

from dbs.index.samples import Sample, SampledFile
from scanner.decisions.sampling import allocate, result_of
from scanner.scoring import FLAGGED

Strata = dict[str, tuple[int, int]]  # the files of each level, and how many of them are sensitive


class Share(NamedTuple):
    strata: Strata
    size: int = 200
    stop_after: int | None = None
    skips_sensitive: float = 0  # the chance that a sensitive file is left without an answer


class Coverage(NamedTuple):
    covered: dict[str, float]  # the share of runs, by figure
    by_normal_interval: float  # the same for the missed files, with the textbook's interval
    missed: tuple[float, float]  # the median limits


FLAGGED_FILES = {"high": (1_000, 950), "medium": (2_000, 1_600)}
USUAL = FLAGGED_FILES | {"low": (12_000, 600), "none": (85_000, 400), "dismissed": (200, 10)}
SHARES = {
    "usual": Share(USUAL),
    "usual, 1,000 files": Share(USUAL, size=1_000),
    "rare misses": Share(FLAGGED_FILES | {"low": (12_000, 60), "none": (85_000, 200)}),
    "misses only in none": Share(FLAGGED_FILES | {"low": (12_000, 0), "none": (85_000, 3_000)}),
    "many misses": Share(FLAGGED_FILES | {"low": (12_000, 6_000), "none": (85_000, 20_000)}),
    "small strata": Share(
        {"high": (3, 2), "medium": (9, 6), "low": (30, 4), "none": (200, 3), "dismissed": (4, 1)},
        size=20,
    ),
    "stopped after 20": Share(USUAL, stop_after=20),
    "stopped after 100": Share(USUAL, stop_after=100),
    "hard files skipped": Share(USUAL, skips_sensitive=0.5),
}


def coverage(share: Share, runs: int) -> Coverage:
    chance, strata = random.Random(0), share.strata
    sizes = allocate({name: files for name, (files, _) in strata.items()}, share.size)
    flagged, found = map(sum, zip(*(strata[name] for name in FLAGGED), strict=True))
    missed = sum(sensitive for _, sensitive in strata.values()) - found
    truth = {"precision": found / flagged, "missed": missed, "recall": found / (found + missed)}
    covered, by_normal, limits = Counter[str](), 0, []
    for _ in range(runs):
        drawn = _judged(share, sizes, chance)
        result = result_of(Sample(1, 0, datetime.min, [], 0), drawn)
        for name, value in truth.items():
            covered[name] += getattr(result, name).low <= value <= getattr(result, name).high
        by_normal += _normal_interval_covers(drawn, missed)
        limits.append((result.missed.low, result.missed.high))
    low, high = map(median, zip(*limits, strict=True))
    return Coverage({name: covered[name] / runs for name in truth}, by_normal / runs, (low, high))


def _judged(share: Share, sizes: dict[str, int], chance: random.Random) -> list[SampledFile]:
    drawn = [
        (name, files, place < sensitive)
        for name, (files, sensitive) in share.strata.items()
        for place in chance.sample(range(files), sizes[name])
    ]
    chance.shuffle(drawn)
    judged = []
    for turn, (name, files, is_sensitive) in enumerate(drawn, 1):
        is_skipped = is_sensitive and chance.random() < share.skips_sensitive
        answer = None if is_skipped or turn > (share.stop_after or turn) else is_sensitive
        judged.append(SampledFile(turn, "", None, name, files, answer))
    return judged


def _normal_interval_covers(drawn: list[SampledFile], missed: int) -> bool:
    estimate = variance = 0.0
    for name, files in {
        (it.stratum, it.stratum_files) for it in drawn if it.stratum not in FLAGGED
    }:
        answers = [it.is_sensitive for it in drawn if it.stratum == name]
        if judged := len(answers) - answers.count(None):
            part = answers.count(True) / judged
            estimate += files * part
            variance += files * (files - judged) * part * (1 - part) / max(judged - 1, 1)
    return abs(estimate - missed) <= 1.96 * math.sqrt(variance)


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 400
    print("| Share | Precision | Missed | Found | Missed, normal interval | True | Median limits |")
    print("|---" * 7 + "|")
    for name, share in SHARES.items():
        covered, by_normal, (low, high) = coverage(share, runs)
        true = sum(n for level, (_, n) in share.strata.items() if level not in FLAGGED)
        shares = " | ".join(f"{each:.1%}" for each in (*covered.values(), by_normal))
        print(f"| {name.capitalize()} | {shares} | {true:,} | {low:,.0f} to {high:,.0f} |")


if __name__ == "__main__":
    main()
