"""Long lines that are folded over several, as in vCard, iCalendar and LDIF."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

from extractors.data.written import Written
from extractors.source import Source
from extractors.text.cursor import Cursor, Token

LINE_END = r"(?:\r*+\n|\r)"
INDENT = rf"{LINE_END}[ \t]"

_LINE_ENDS = re.compile(r"[\r\n]*+")


class Unfolded:
    """One line, which knows where each of its characters stands in the file."""

    def __init__(self, token: Token, fold: re.Pattern[str], follows_blank: bool) -> None:
        pieces = fold.split(token.text)  # every second one is a fold
        self.text = "".join(pieces[::2])
        self.number = token.line
        self.follows_blank = follows_blank
        self._folds = list(accumulate(map(len, pieces[:-1:2])))
        self._shifts = list(accumulate(map(len, pieces[1::2]), initial=token.start))

    def value(
        self, name: str | None, span: tuple[int, int], text: str, write: Callable[[str], str]
    ) -> Written:
        """Give the value that stands in a range of the line."""
        start, end = span
        start += self._shifts[bisect_right(self._folds, start)]
        end += self._shifts[bisect_left(self._folds, end)]
        return Written(name, self.number, text, start, end, write)

    def as_prose(self) -> Written:
        """Give a line that does not follow its format as a value with no name."""
        return self.value("", (0, len(self.text)), self.text.strip(), str)


def unfolded_lines(
    source: Source, fold_at: Callable[[Cursor], str] = lambda _: INDENT
) -> Iterator[Unfolded]:
    """Yield the lines that are not blank. `fold_at` gives the pattern of the next line's folds."""
    cursor = Cursor(source)
    while cursor:
        gap = cursor.take(_LINE_ENDS).text
        line, fold = _patterns(fold_at(cursor))
        if (token := cursor.take(line)).text.strip():
            yield Unfolded(token, fold, (gap.count("\n") or len(gap)) > 1)


@cache
def _patterns(fold: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(rf"(?:[^\r\n=]++|{fold}|=)*+"), re.compile(f"({fold})")
