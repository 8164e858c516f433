"""Extraction from PDFs, scans and photographs, beside another version of Drivesift.

    python -m benchmarks.pdf_and_ocr CHECKOUT [--pdfs FILE...] [--scans FILE...] [--photos FILE...]

CHECKOUT is a folder with the other version. Each version runs in one process, and the two take
turns at each file. Times are CPU time, once the libraries and models are loaded. The photographs
must show no text. They are then read again with an ID card on each: small, faint or turned.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageOps

PHOTO_SIZE = (4000, 3000)
SEED = 5
# It takes a path on each line, and prints the time, the text, and all that was extracted.
READER = """
import json, sys, time
from extractors import Block, extract
for path, ocr in map(json.loads, sys.stdin):
    start = time.process_time()
    with open(path, "rb") as file:
        items = list(extract(file, path, ocr=ocr).items)
    seconds = time.process_time() - start
    text = "".join(item.text for item in items if isinstance(item, Block))
    print(json.dumps([seconds, text, repr(items)]), flush=True)
"""


class Reading(NamedTuple):
    seconds: float
    text: str
    items: str


Readings = dict[Path, tuple[Reading, ...]]  # the other version's, and this one's


def read_in_turn(checkout: Path, paths: Sequence[Path], warm_ups: int, ocr: bool) -> Readings:
    """The first `warm_ups` files are read twice, and count only the second time."""
    command, pipe = [sys.executable, "-c", READER], subprocess.PIPE
    with ExitStack() as stack:
        readers = [
            stack.enter_context(
                subprocess.Popen(command, cwd=at, stdin=pipe, stdout=pipe, text=True)
            )
            for at in (checkout, Path(__file__).parents[1])
        ]
        turns = [*paths[:warm_ups], *paths]
        return {path: tuple(_read(reader, path, ocr) for reader in readers) for path in turns}


def _read(reader: "subprocess.Popen[str]", path: Path, ocr: bool) -> Reading:
    assert reader.stdin and reader.stdout
    print(json.dumps([str(path.resolve()), ocr]), file=reader.stdin, flush=True)
    return Reading(*json.loads(reader.stdout.readline()))


def print_times(name: str, pairs: Sequence[tuple[Reading, ...]]) -> None:
    theirs, ours = (sum(each.seconds for each in side) for side in zip(*pairs, strict=True))
    words = [[Counter(each.text.split()) for each in pair] for pair in pairs]
    kept, total = (
        sum((old & new).total() for old, new in words),
        sum(old.total() for old, _ in words),
    )
    print(f"{len(pairs)} {name}: {ours:.2f} s against {theirs:.2f}, a ratio of {theirs / ours:.2f}")
    same = sum(old.items == new.items for old, new in pairs)
    print(f"  {same} are identical, and {kept:,} of the other's {total:,} words are found")


def with_id(photo: Image.Image, number: str, dice: random.Random) -> Image.Image:
    """The card is 10 to 20% of the photograph's width. Some are too poor for any OCR."""
    size, ink = dice.choice([24, 32, 48]), dice.choice([30, 30, 130, 170])
    card = Image.new("LA", (16 * size, 10 * size), (210, 255))
    text = f"IDENTITY CARD\nAnna Lindqvist\nNo. {number}"
    ImageDraw.Draw(card).text((size, 2 * size), text, (ink, 255), font_size=size, spacing=size)
    card = card.rotate(dice.choice([0, 0, 10, 35, 90, 180]), Image.Resampling.BICUBIC, expand=True)
    result = photo.copy()
    result.paste(card, (dice.randrange(3000), dice.randrange(2000)), card)
    return result.filter(ImageFilter.BoxBlur(0.7))


def photographs(originals: Sequence[Path], folder: Path) -> Iterator[tuple[Path, Path, str]]:
    """Each as a phone would take it, a copy with an ID, and that ID."""
    dice = random.Random(SEED)
    for original in originals:
        photo = ImageOps.fit(Image.open(original).convert("RGB"), PHOTO_SIZE)
        number = str(dice.randrange(10**8, 10**9))
        plain, marked = folder / f"{number}-plain.jpg", folder / f"{number}.jpg"
        photo.save(plain, quality=90)
        with_id(photo, number, dice).save(marked, quality=90)
        yield plain, marked, number


def compare_photos(checkout: Path, originals: Sequence[Path]) -> None:
    with TemporaryDirectory() as folder:
        plain, marked, numbers = zip(*photographs(originals, Path(folder)), strict=True)
        readings = read_in_turn(checkout, [*marked, *plain], 1, ocr=True)
    print_times("photographs without text", [readings[path] for path in plain])
    found = Counter(
        tuple(number in each.text for each in readings[path])
        for path, number in zip(marked, numbers, strict=True)
    )
    print(
        f"IDs found by both {found[True, True]}, only by this version {found[False, True]}, "
        f"only by the other {found[True, False]}, by neither {found[False, False]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    for name in ("--pdfs", "--scans", "--photos"):
        parser.add_argument(name, type=Path, nargs="+", metavar="FILE")
    options = parser.parse_args()
    if options.pdfs:
        readings = read_in_turn(options.checkout, options.pdfs, len(options.pdfs), ocr=False)
        print_times("PDFs", list(readings.values()))
    if options.scans:
        readings = read_in_turn(options.checkout, options.scans, 1, ocr=True)
        print_times("scans", list(readings.values()))
    if options.photos:
        compare_photos(options.checkout, options.photos)


if __name__ == "__main__":
    main()
