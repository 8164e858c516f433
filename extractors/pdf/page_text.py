"""A page's words as blocks: running text and tables, with hidden words in blocks of their own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from extractors.blocks import Block, Place
from extractors.pdf.grids import Table
from extractors.pdf.labels import labelled_order
from extractors.pdf.words import HIDDEN_MARK, Phrase, Words, phrases_of
from extractors.tables.rows import table_blocks
from extractors.text.layout import rejoined, separator
from extractors.text.lines import prose_blocks

# A hidden word goes through the cutting into blocks behind its mark.
_HIDDEN_RUN = re.compile(r"(\x01\S*(?:[ \n]\x01\S*)*\n?)")
_LINE_END_HYPHEN = re.compile("\x02\n?(\x01?.?)")

Headers = dict[tuple[int, ...], tuple[str, ...]]  # the last, for columns that start at these edges


def page_blocks(
    running: Words, tables: Sequence[Table], place: Place, headers: Headers
) -> Iterator[Block]:
    """A table stands where its first word is drawn."""
    starts = sorted(
        (int(table.words.positions.min()), number) for number, table in enumerate(tables)
    )
    run: list[tuple[Phrase, bool]] = []
    for phrase, is_moved in ordered(phrases_of(running)):
        while starts and not is_moved and starts[0][0] < phrase.start:
            yield from _prose(run, place)
            run = []
            yield from ruled_blocks(
                tables[starts.pop(0)[1]], place, len(tables) - len(starts), headers
            )
        run.append((phrase, is_moved))
    yield from _prose(run, place)
    while starts:
        yield from ruled_blocks(tables[starts.pop(0)[1]], place, len(tables) - len(starts), headers)


def ordered(phrases: Sequence[Phrase]) -> list[tuple[Phrase, bool]]:
    """In reading order, each with whether it was moved to its label."""
    order = labelled_order([phrase.fragment for phrase in phrases])
    return [(phrases[index], is_moved) for index, is_moved in order]


def _text(run: Sequence[tuple[Phrase, bool]]) -> str:
    pieces = [first.fragment.text for first, _ in run[:1]]
    for (previous, _), (phrase, is_moved) in pairwise(run):
        pieces += _between(previous, phrase, is_moved), phrase.fragment.text
    text = _LINE_END_HYPHEN.sub(rejoined, "".join(pieces))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _between(previous: Phrase, phrase: Phrase, is_moved: bool) -> str:
    one, other = previous.fragment, phrase.fragment
    follows = phrase.start == previous.end + len(phrase.before) and phrase.before != "\n"
    is_beside = other.box.left > one.box.left and other.box.is_level_with(one.box)
    if follows and not (phrase.before and is_beside):
        return phrase.before
    return separator(one, other) if is_beside else " " if is_moved else "\n"


def _prose(run: list[tuple[Phrase, bool]], place: Place) -> Iterator[Block]:
    for block in prose_blocks([_text(run)], place):
        yield from _unmarked(block)


def ruled_blocks(table: Table, page: Place, number: int, headers: Headers) -> Iterator[Block]:
    """One that goes on from an earlier page without a header keeps the header from there."""
    rows = [list(map(_cell_text, row)) for row in table.rows]
    blocks = list(table_blocks(rows, page.within(f"table {number}")))
    own = blocks[-1].headers if blocks else ()
    carried = headers.get(table.edges, ()) if number == 1 and not own else ()
    headers[table.edges] = own or carried
    for block in blocks:
        names = tuple(name.replace(HIDDEN_MARK, "") for name in block.headers or carried)
        yield from _unmarked_rows(replace(block, headers=names))


def _cell_text(cell: Sequence[Phrase]) -> str:
    run = ordered(cell) if len(cell) > 1 else [(phrase, False) for phrase in cell]
    return " ".join(_text(run).split())


def _unmarked_rows(block: Block) -> Iterator[Block]:
    if HIDDEN_MARK not in block.text:
        yield block
        return
    for row, line in enumerate(block.text.splitlines(keepends=True), block.first_line or 1):
        column = 0
        for piece in _unmarked(replace(block, text=line, first_line=row)):
            names = (block.headers or ())[column:]
            yield replace(piece, headers=names, first_column=block.first_column + column)
            column += piece.text.count("\t")


def _unmarked(block: Block) -> Iterator[Block]:
    for text in filter(None, _HIDDEN_RUN.split(block.text)):
        place = replace(block.place, hidden=text.startswith(HIDDEN_MARK))
        yield replace(block, text=text.replace(HIDDEN_MARK, ""), place=place)
