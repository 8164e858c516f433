"""Describes where an entity stands, as in "payroll.zip › 2021.xlsx › Staff!C14"."""

from collections import Counter
from collections.abc import Callable, Iterator

from extractors import Block, Place, locate
from matchers.detector import Reading
from matchers.entities import Entity
from scanner.reading.masking import mask_heading, mask_name

Describe = Callable[[Place], str]


class Finding(Entity):
    """A finding is an entity with its location in a file."""

    hidden = False  # from someone who opens the file and looks


def finding_at(place: Place, entity: Entity, describe: Describe) -> Finding:
    finding = Finding._make((*entity[:-1], describe(place)))
    if place.hidden:
        finding.hidden = True
    return finding


def located(reading: Reading[Block], describe: Describe) -> Iterator[Finding]:
    """Yield a reading's entities, each with its location."""
    start, remaining = reading.window.offset, reading.entities[::-1]
    for block in reading.window.passages:
        end, inside = start + len(block.text), []
        while remaining and remaining[-1].start < end:
            inside.append(remaining.pop())
        places = locate(block, [entity.start - start for entity in inside])
        for entity, place in zip(inside, places, strict=True):
            yield finding_at(place, entity, describe)
        start = end


class Describer:
    """Describes the places of one file, with its headings and names of members and sheets masked.

    A name that was masked gets a number, which counts the members or sheets beside it.
    """

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, ...], int] = {}  # by the names that lead to each
        self._counts: Counter[tuple[str, ...]] = Counter()  # of those directly within each

    def meet(self, place: Place) -> None:
        """Count a place's members and sheet. Call it for every place, in the order of reading."""
        names = _names(place)
        if names and names not in self._numbers:
            for depth in range(1, len(names) + 1):
                if names[:depth] not in self._numbers:
                    self._counts[names[: depth - 1]] += 1
                    self._numbers[names[:depth]] = self._counts[names[: depth - 1]]

    def __call__(self, place: Place) -> str:
        spot = place.spot
        if place.heading and (heading := mask_heading(place.heading)):
            spot += f" “{heading}”"
        if not (place.members or place.sheet or place.part):
            return spot
        self.meet(place)
        names = _names(place)
        steps = [self._shown(names[:depth]) for depth in range(1, len(names) + 1)]
        if place.sheet and place.spot and not place.part:
            return " › ".join(steps) + f"!{place.spot}"
        return " › ".join(filter(None, [*steps, place.part, spot]))

    def _shown(self, names: tuple[str, ...]) -> str:
        masked = mask_name(names[-1])
        if masked == names[-1]:
            return masked
        folder, slash, name = masked.rpartition("/")
        return f"{folder}{slash}#{self._numbers[names]} {name}"


def _names(place: Place) -> tuple[str, ...]:
    return (*place.members, place.sheet) if place.sheet else place.members
