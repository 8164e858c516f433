"""A page's words with their boxes, in the order in which they are drawn."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from extractors.pdf.boxes import Boxes
from extractors.pdf.bulk import Integers, Mask, address_of, outputs, results
from extractors.pdf.view import Matrix
from extractors.text.layout import MAX_WORD_GAP, Box, Fragment

LINE_END_HYPHEN = "\x02"
HIDDEN_MARK = "\x01"  # stands before each hidden word in a phrase's text; no word holds it
BLANK_ENDS = ("___", "....", "……")

# A blank to be filled in is a word of its own, and so is each half of a broken word.
_WORD = re.compile(r"((?:[^\x00-\x20_]++|_{1,2}(?!_))++\x02?|_{3,}|\x02)")


class Word(NamedTuple):
    text: str
    box: Box
    position: int  # of its first character on the page
    before: str  # a line end, a space or nothing


class Phrase(NamedTuple):
    """Words that stand close together on one line."""

    fragment: Fragment
    words: slice
    start: int  # its characters on the page
    end: int
    before: str


@dataclass(slots=True)
class Words:
    """A column for each field of `Word`. Reading makes an object only of each phrase."""

    texts: NDArray[np.object_]
    boxes: Boxes
    positions: Integers
    befores: NDArray[np.object_]
    hidden: Mask

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Word]:
        return map(Word, self.texts, self.boxes, self.positions.tolist(), self.befores)

    def __getitem__(self, chosen: Mask | Integers) -> "Words":
        return Words(
            self.texts[chosen],
            self.boxes[chosen],
            self.positions[chosen],
            self.befores[chosen],
            self.hidden[chosen],
        )


def page_characters(text_page: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's character indexes, so a surrogate pair is two."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range()
    if len(text) != count:
        codes = results(raw.FPDFText_GetUnicode, address_of(text_page.raw), np.arange(count))
        text = "".join(map(chr, codes.clip(max=0x10FFFF).tolist()))
    return text.replace("\ufffe", LINE_END_HYPHEN)


def page_words(text_page: pdfium.PdfTextPage, characters: str, view: Matrix) -> Words:
    parts = _WORD.split(characters)[:-1]  # spaces and words in turn
    starts, ends = np.fromiter(map(len, parts), np.intp).cumsum().reshape(-1, 2).T
    outer = np.concatenate([starts, ends - 1])
    [found] = outputs(raw.FPDFText_GetLooseCharBox, address_of(text_page.raw), outer)
    left, top, right, bottom = (found[side].reshape(2, -1) for side in Box._fields)
    boxes = Boxes.in_view(
        view, [np.minimum(*left), np.maximum(*top), np.maximum(*right), np.minimum(*bottom)]
    )
    texts, befores = np.array(parts[1::2], object), np.fromiter(map(_before, parts[::2]), object)
    return Words(texts, boxes, starts, befores, np.zeros(len(texts), bool))


@lru_cache(256)
def _before(spaces: str) -> str:
    return "\n" if "\n" in spaces else spaces and " "


def phrases_of(words: Words, cells: Integers | None = None) -> list[Phrase]:
    """No phrase runs from one of the `cells` into another."""
    if not words:
        return []
    boxes, texts = words.boxes, words.texts.copy()
    is_far = abs(boxes.left[1:] - boxes.right[:-1]) > MAX_WORD_GAP * boxes.height[1:]
    is_blank = np.fromiter(map(str.endswith, texts[:-1], repeat(BLANK_ENDS)), bool)
    breaks = is_far | is_blank | (words.befores[1:] == "\n")
    if cells is not None:
        breaks |= cells[1:] != cells[:-1]
    borders = np.concatenate([[True], breaks, [True]]).nonzero()[0]
    firsts, stops = borders[:-1], borders[1:]
    texts[words.hidden] = HIDDEN_MARK + texts[words.hidden]
    spelled = np.column_stack([words.befores, texts]).ravel().tolist()
    runs = list(map(slice, firsts.tolist(), stops.tolist()))
    joined = ("".join(spelled[2 * run.start + 1 : 2 * run.stop]) for run in runs)
    fragments = map(Fragment, joined, boxes.around_runs(firsts))
    starts = words.positions[firsts].tolist()
    ends = words.positions[stops - 1] + list(map(len, words.texts[stops - 1]))
    return list(map(Phrase, fragments, runs, starts, ends.tolist(), words.befores[firsts]))
