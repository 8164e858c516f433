"""The lines that OCR finds in a picture.

It does not tell where in a line a word stands, so an edited line is painted out and written anew
as a whole. One that it cannot read, such as handwriting, is only painted out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from PIL import Image

from extractors.blocks import Gap, Place
from extractors.rewriting.gaps import left_out
from extractors.rewriting.pages.lettering import Lettering, Outline, Point, paint_out, write_in
from extractors.rewriting.passages import Passage, Slot, prose
from extractors.text.layout import rows_in_order, separator


@dataclass(slots=True)
class Recognised:
    lines: list[tuple[Lettering, Slot]] = field(default_factory=list)
    rows: list[list[Slot]] = field(default_factory=list)
    illegible: list[Outline] = field(default_factory=list)

    def passage(self, place: Place) -> Passage:
        return prose(self.rows, place)

    def gaps(self, place: Place) -> list[Gap]:
        return [left_out("writing that OCR cannot read", place)] if self.illegible else []

    def letterings(self) -> Iterator[Lettering]:
        return (Lettering(slot.text, line.outline) for line, slot in self.lines)

    def repaint(self, picture: Image.Image, scale: float = 1) -> None:
        edited = [
            Lettering(slot.text, line.outline.scaled(scale))
            for line, slot in self.lines
            if slot.text != line.text
        ]
        illegible = [outline.scaled(scale) for outline in self.illegible]
        kept = (line.outline.scaled(scale) for line, slot in self.lines if slot.text == line.text)
        paint_out(picture, illegible + [outline for _, outline in edited], kept)
        write_in(picture, edited)


def recognise(grey: Image.Image, scale: float, origin: Point = (0, 0)) -> Recognised:
    """Outlines are the picture's pixels times `scale`, from `origin`."""
    from extractors.pictures.ocr import read_lines

    turns, lines = read_lines(grey)
    found, slots = Recognised(), {}
    for fragment, corners in lines:
        points = (_turned_back(x, y, turns, *grey.size) for x, y in corners.tolist())
        outline = Outline(*points).scaled(scale, origin)
        if fragment.text:
            slots[fragment] = Slot(fragment.text)
            found.lines.append((Lettering(fragment.text, outline), slots[fragment]))
        else:
            found.illegible.append(outline)
    for row in rows_in_order(slots):
        found.rows.append([slots[row[0]]])
        for before, fragment in pairwise(row):
            found.rows[-1] += Slot(separator(before, fragment)), slots[fragment]
    return found


def _turned_back(x: float, y: float, turns: int, width: int, height: int) -> Point:
    return [(x, y), (width - y, x), (width - x, height - y), (y, height - x)][turns]
