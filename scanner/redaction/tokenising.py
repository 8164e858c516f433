"""Cuts text into the tokens in which values are compared, whatever their case and separators."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, compress

from matchers.people.words import CACHED_WORDS, MARKS, folded

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x530))))  # Latin, Greek and Cyrillic
_UPPER, _LOWER = f"(?:[{_CAPITALS}]{MARKS})", rf"(?:[^\W\d_{_CAPITALS}]++{MARKS})"
TOKEN = re.compile(rf"\d+|{_UPPER}?{_LOWER}++|{_UPPER}+(?!{_LOWER})")
NO_TOKEN = re.compile(r"[\W_]+")


def compact(value: str) -> str:
    """Return a value's tokens, folded and run together.

    >>> compact("NOVÁK, Jan"), compact("850101/1233")
    ('novakjan', '8501011233')
    """
    if value.isascii():
        return NO_TOKEN.sub("", value).lower()
    return "".join(map(folded, TOKEN.findall(value)))


def in_case_of(model: str, word: str) -> str:
    """Write a word in lower case, in capitals or capitalised, as `model` is.

    >>> [in_case_of(model, "Eva") for model in ("JANA", "jana", "Jana")]
    ['EVA', 'eva', 'Eva']
    """
    if model.islower():
        return word.lower()
    return word.upper() if model.isupper() and len(model) > 1 else word[:1].upper() + word[1:]


Token = tuple[int, int, str]  # its start, its end, and itself
_AS_BLANKS = "\t", "\n"


class TokenFilter(dict[str, tuple[Token, ...]]):
    """Finds the few tokens that pass a test, caching the answer for each run between blanks.

    >>> list(TokenFilter(str.istitle).of("to (Eva)\\nand JanNovak"))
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
