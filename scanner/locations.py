"""Where an entity stands, in words: "payroll.zip › 2021.xlsx › Staff!C14"."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from dbs.lexicons import Standing, fold, shipped
from extractors import Block, Place, locate, text_blocks
from matchers.detector import Detector, Reading
from matchers.entities import Entity
from scanner.values import mask_word

# Runs of digits and of letters, the latter cut where a capital starts a new word.
NAME_PIECES = re.compile(r"\d+|[^\W\d_](?:(?<![a-zß-ÿ])[^\W\d_]|[^\W\d_A-Z])*")
FILE_ENDING = re.compile(r"\.(?:[a-z]{3}|(?:doc|xls|ppt)[xm]|html|json|jpeg|tiff)$", re.IGNORECASE)
HARMLESS_LABELS = {"ORG", "LOCATION", "JOB_TITLE", "TITLE", "GENDER"}
HARMLESS_KINDS = {"date_part", "pay"}
HARMLESS_NUMBER = re.compile(r"\d{1,2}|20\d\d")
ORDINARY_FREQUENCY = 30  # ten times Zipf

Describe = Callable[[Place], str]


def located(reading: Reading[Block], describe: Describe) -> Iterator[Entity]:
    """A reading's entities, each with its location."""
    start, remaining = reading.window.offset, reading.entities[::-1]
    for block in reading.window.passages:
        end, inside = start + len(block.text), []
        while remaining and remaining[-1].start < end:
            inside.append(remaining.pop())
        places = locate(block, [entity.start - start for entity in inside])
        for entity, place in zip(inside, places, strict=True):
            yield entity._replace(location=describe(place))
        start = end


def describer(detector: Detector) -> Describe:
    """Describes the places of one file, with what is personal in their names masked."""

    @lru_cache(maxsize=256)
    def masked(name: str) -> str:
        return mask_name(name, detector)

    def describe(place: Place) -> str:
        spot = f"{masked(place.sheet)}!{place.spot}".rstrip("!") if place.sheet else place.spot
        return " › ".join(filter(None, [*map(masked, place.members), place.part, spot]))

    return describe


def mask_name(name: str, detector: Detector) -> str:
    """A member's or sheet's name with only its ordinary words left.

    Such names give the tagger little context, so a word is masked unless it is known to be plain.
    """
    ending = FILE_ENDING.search(name)
    stem = name[: ending.start()] if ending else name
    readings = detector.read(text_blocks(re.sub("[_/]", " ", stem)))
    personal = {
        offset
        for reading in readings
        for entity in reading.entities
        if entity.label not in HARMLESS_LABELS and entity.kind not in HARMLESS_KINDS
        for offset in range(entity.start, entity.end)
    }

    def shown(piece: re.Match[str]) -> str:
        return (
            piece[0]
            if piece.start() not in personal and _is_plain(piece[0])
            else mask_word(piece[0])
        )

    return NAME_PIECES.sub(shown, stem) + name[len(stem) :]


def _is_plain(word: str) -> bool:
    if word.isdigit():
        return bool(HARMLESS_NUMBER.fullmatch(word))
    key = fold(word)
    is_name = Standing.COMMON in (shipped(name).value(key) for name in ("given_names", "surnames"))
    return not is_name and shipped("frequencies").value(key).max() >= ORDINARY_FREQUENCY
