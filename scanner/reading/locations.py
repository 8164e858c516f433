"""Where an entity stands, in words: "payroll.zip › 2021.xlsx › Staff!C14"."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from extractors import Block, Place, locate, text_blocks
from matchers.bits import unpack
from matchers.conditions import After, Keyword
from matchers.detector import Detector, Reading
from matchers.entities import Entity
from scanner.reading.plain_words import is_plain
from scanner.reading.values import STARS, mask_word

# Runs of digits and of letters, the latter cut where a capital starts a new word.
NAME_PIECES = re.compile(r"\d+|[^\W\d_](?:(?<![a-zß-ÿ])[^\W\d_]|[^\W\d_A-Z])*")
FILE_ENDING = re.compile(
    r"(?i)\.(pdf|(doc|xls|ppt)[xmb]?|[ct]sv|txt|log|md|html?|eml|msg|zip|jsonl?|xml|rtf|od[tsp]"
    r"|epub|mbox|pst|vcf|db|sqlite|parquet|7z|rar|tar|t?gz|bz2|xz|png|jpe?g|tiff?|gif|bmp|bin)$"
)
HARMLESS_LABELS = {"ORG", "LOCATION", "JOB_TITLE", "TITLE", "GENDER"}
HARMLESS_KINDS = ("date_part", "pay")
AFTER_SECRET = After(Keyword("secret"), 99)

Describe = Callable[[Place], str]


class Finding(Entity):
    """An entity in a file."""

    hidden = False  # from someone who opens the file and looks


def finding_at(place: Place, entity: Entity, describe: Describe) -> Finding:
    finding = Finding._make((*entity[:-1], describe(place)))
    if place.hidden:
        finding.hidden = True
    return finding


def located(reading: Reading[Block], describe: Describe) -> Iterator[Finding]:
    """A reading's entities, each with its location."""
    start, remaining = reading.window.offset, reading.entities[::-1]
    for block in reading.window.passages:
        end, inside = start + len(block.text), []
        while remaining and remaining[-1].start < end:
            inside.append(remaining.pop())
        places = locate(block, [entity.start - start for entity in inside])
        for entity, place in zip(inside, places, strict=True):
            yield finding_at(place, entity, describe)
        start = end


def describer(detector: Detector) -> Describe:
    """Describes the places of one file, with what is personal in their names masked."""
    masks: dict[str, str] = {"": ""}

    def masked(name: str) -> str:
        if name not in masks:
            masks[name] = mask_name(name, detector).replace("\0", "\ufffd")  # PostgreSQL has no NUL
        return masks[name]

    def describe(place: Place) -> str:
        if not (place.members or place.sheet or place.part):
            return place.spot
        steps = [masked(place.sheet), place.part, place.spot]
        if place.sheet and place.spot and not place.part:
            steps = [f"{masked(place.sheet)}!{place.spot}"]
        return " › ".join(filter(None, [*map(masked, place.members), *steps]))

    return describe


def mask_name(name: str, detector: Detector) -> str:
    """A member's or sheet's name with only its ordinary words left.

    Such names give the tagger little context, so a word is masked unless it is known to be plain.
    """
    ending = FILE_ENDING.search(name)
    stem = name[: ending.start()] if ending else name
    spaced = re.sub("[_/.]", " ", stem)
    spellings = {spaced, _capitalised(spaced)}
    personal = {offset for each in spellings for offset in _personal_offsets(each, detector)}

    def shown(piece: re.Match[str]) -> str:
        return (
            piece[0]
            if piece.start() not in personal and is_plain(piece[0])
            else mask_word(piece[0])
        )

    return re.sub(r"\*{4,}", STARS, NAME_PIECES.sub(shown, stem)) + name[len(stem) :]


def _personal_offsets(text: str, detector: Detector) -> Iterator[int]:
    """Of what any matcher finds, whether or not it can be tied to a person."""
    for window, vertical, matches in detector.match(text_blocks(text)):
        personal = vertical.bits(AFTER_SECRET)
        for matched in matches:
            if matched.matcher.label not in HARMLESS_LABELS:
                personal |= matched.spans[~np.isin(matched.kinds, HARMLESS_KINDS)].inside
        chosen = unpack(personal, len(vertical))
        for bounds in zip(vertical.words.starts[chosen], vertical.words.ends[chosen], strict=True):
            yield from range(*window.in_whole_text(*bounds))


def _capitalised(text: str) -> str:
    return re.sub(r"\b[a-z]", lambda letter: letter[0].upper(), text)
