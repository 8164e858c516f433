"""A page's words as blocks: running text and tables, with hidden words in blocks of their own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extractors.blocks import Block, Place
from extractors.pdf.grids import Table
from extractors.pdf.labels import labelled_order
from extractors.pdf.words import Phrase, Word, phrases_of
from extractors.tables.rows import table_blocks
from extractors.text.layout import Fragment, around, rejoined, separator
from extractors.text.lines import prose_blocks

# A hidden word goes through the cutting into blocks behind a mark, which no word holds.
_MARK = "\x01"
_HIDDEN_RUN = re.compile(r"(\x01\S*(?:[ \n]\x01\S*)*\n?)")
_LINE_END_HYPHEN = re.compile("\x02\n?(\x01?.?)")

Headers = dict[tuple[int, ...], tuple[str, ...]]  # the last, for columns that start at these edges


def fragment_of(phrase: Phrase) -> Fragment:
    first, *others = phrase
    text = _spelled(first) + "".join(word.before + _spelled(word) for word in others)
    return Fragment(text, around(word.box for word in phrase))


def page_blocks(
    words: Sequence[Word], tables: Sequence[Table], place: Place, headers: Headers
) -> Iterator[Block]:
    """A table stands where its first word is drawn."""
    homes = {
        word.index: number
        for number, table in enumerate(tables)
        for row in table.rows
        for cell in row
        for word in cell
    }
    starts = {homes[index]: index for index in sorted(homes, reverse=True)}
    waiting = sorted(starts, key=starts.__getitem__)
    phrases = phrases_of([word for word in words if word.index not in homes])
    run: list[tuple[Phrase, Fragment, bool]] = []
    for phrase, fragment, is_moved in _ordered(phrases):
        while waiting and not is_moved and starts[waiting[0]] < phrase[0].index:
            yield from _prose(run, place)
            run = []
            yield from _table(tables[waiting.pop(0)], place, len(tables) - len(waiting), headers)
        run.append((phrase, fragment, is_moved))
    yield from _prose(run, place)
    while waiting:
        yield from _table(tables[waiting.pop(0)], place, len(tables) - len(waiting), headers)


def _spelled(word: Word) -> str:
    return _MARK + word.text if word.hidden else word.text


def _ordered(phrases: Sequence[Phrase]) -> list[tuple[Phrase, Fragment, bool]]:
    fragments = [fragment_of(phrase) for phrase in phrases]
    return [(phrases[index], fragments[index], moved) for index, moved in labelled_order(fragments)]


def _text(run: Iterable[tuple[Phrase, Fragment, bool]]) -> str:
    pieces = []
    previous, previous_end = None, 0
    for phrase, fragment, is_moved in run:
        first, last = phrase[0], phrase[-1]
        if previous:
            follows = first.index == previous_end + len(first.before) and first.before != "\n"
            is_beside = fragment.box.is_level_with(previous.box) and (
                fragment.box.left > previous.box.left
            )
            if follows and not (first.before and is_beside):
                pieces.append(first.before)
            else:
                pieces.append(
                    separator(previous, fragment) if is_beside else " " if is_moved else "\n"
                )
        pieces.append(fragment.text)
        previous, previous_end = fragment, last.index + len(last.text)
    text = _LINE_END_HYPHEN.sub(rejoined, "".join(pieces))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _prose(run: list[tuple[Phrase, Fragment, bool]], place: Place) -> Iterator[Block]:
    for block in prose_blocks([_text(run)], place):
        yield from _unmarked(block)


def _table(table: Table, page: Place, number: int, headers: Headers) -> Iterator[Block]:
    """One that goes on from an earlier page without a header keeps the header from there."""
    rows = [
        [" ".join(_text(_ordered(phrases_of(cell))).split()) for cell in row] for row in table.rows
    ]
    blocks = list(table_blocks(rows, page.within(f"table {number}")))
    own = blocks[-1].headers if blocks else ()
    carried = headers.get(table.edges, ()) if number == 1 and not own else ()
    headers[table.edges] = own or carried
    for block in blocks:
        names = tuple(name.replace(_MARK, "") for name in block.headers or carried)
        yield from _unmarked_rows(replace(block, headers=names))


def _unmarked_rows(block: Block) -> Iterator[Block]:
    if _MARK not in block.text:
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
        place = replace(block.place, hidden=text.startswith(_MARK))
        yield replace(block, text=text.replace(_MARK, ""), place=place)
