"""Finds the few tokens of a text at which a value may start, without a step for each word."""

from collections.abc import Callable, Iterator
from itertools import accumulate, compress

from matchers.people.words import CACHED_WORDS
from scanner.redaction.tokens import TOKEN

Token = tuple[int, int, str]  # its start, its end, and itself
_AS_BLANKS = "\t", "\n"


class Openings(dict[str, tuple[Token, ...]]):
    """For each run of characters between blanks, its tokens that pass a test.

    >>> list(Openings(str.istitle).of("to (Eva)\\nand JanNovak"))
    [(4, 7, 'Eva'), (13, 16, 'Jan'), (16, 21, 'Novak')]
    """

    def __init__(self, may_open: Callable[[str], bool]) -> None:
        self._may_open = may_open

    def of(self, text: str) -> Iterator[Token]:
        for space in _AS_BLANKS:
            text = text.replace(space, " ")
        runs = text.split(" ")
        found = list(map(self.__getitem__, runs))
        places = enumerate(accumulate(map(len, runs), initial=0))
        for (blanks, signs), tokens in compress(zip(places, found, strict=False), found):
            offset = blanks + signs
            for start, end, token in tokens:
                yield offset + start, offset + end, token

    def __missing__(self, run: str) -> tuple[Token, ...]:
        if len(self) >= CACHED_WORDS:
            self.clear()
        self[run] = tokens = tuple(
            [(*each.span(), each[0]) for each in TOKEN.finditer(run) if self._may_open(each[0])]
        )
        return tokens
