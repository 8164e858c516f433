"""A page's words with their boxes, in the order in which they are drawn."""

import ctypes
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from extractors.pdf.view import Matrix, in_view
from extractors.text.layout import MAX_WORD_GAP, Box

LINE_END_HYPHEN = "\x02"

# A blank to be filled in is a word of its own, and so is each half of a broken word.
_WORD = re.compile(r"([\x00-\x01\x03-\x20]*)(_{3,}|(?:[^\x00-\x20_]+|_{1,2}(?!_))+\x02?|\x02)")
_BLANK_ENDS = ("___", "....", "……")


@dataclass(slots=True)
class Word:
    text: str
    box: Box
    index: int  # of its first character on the page
    before: str  # a line end, a space or nothing
    hidden: bool = False


Phrase = list[Word]  # words that stand close together on one line


def page_characters(text_page: pdfium.PdfTextPage) -> str:
    """One for each of PDFium's character indexes, so a surrogate pair is two."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range()
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    return text.replace("\ufffe", LINE_END_HYPHEN)


def page_words(text_page: pdfium.PdfTextPage, characters: str, view: Matrix) -> Iterator[Word]:
    first, last = raw.FS_RECTF(), raw.FS_RECTF()
    handle, get_box = text_page.raw, raw.FPDFText_GetLooseCharBox
    to_first, to_last = ctypes.byref(first), ctypes.byref(last)
    for match in _WORD.finditer(characters):
        space, text = match.groups()
        start, end = match.span(2)
        get_box(handle, start, to_first)
        get_box(handle, end - 1, to_last)
        box = in_view(
            view,
            min(first.left, last.left),
            max(first.top, last.top),
            max(first.right, last.right),
            min(first.bottom, last.bottom),
        )
        yield Word(text, box, start, "\n" if "\n" in space else space and " ")


def phrases_of(words: list[Word]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for word in words:
        if phrases and _continues(phrases[-1][-1], word):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _continues(previous: Word, word: Word) -> bool:
    reach = MAX_WORD_GAP * word.box.height
    return (
        word.before != "\n"
        and -reach <= word.box.left - previous.box.right <= reach
        and not ends_in_blank(previous.text)
    )


def ends_in_blank(text: str) -> bool:
    return text.endswith(_BLANK_ENDS)
