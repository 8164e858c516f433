"""Values that know where they stand in a file's text, so that a copy can have others there.

A reader of textual records has `written(source)`, which yields these among the events of
`extractors.data.trees`. Its `read` and the writer of its copies both follow from that.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from extractors.data.records import record_pieces
from extractors.data.trees import Event, Opening, value
from extractors.source import Piece
from extractors.text.decoding import without_surrogates

_COMPACT_DATE = re.compile(
    r"(?P<year>(?:18|19|20)?\d\d) ?(?P<month>0\d|1[0-2]) ?(?P<day>[0-3]\d)"
    r"(?:(?P<joint>T?)(?P<time>(?:\d\d){2,3}))?(?!\d)"
)
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?: (\d\d(?::\d\d){1,2}))?")
_LAST_SHORT_YEAR = "35"  # of this century; later ones are of the last
_TAG = re.compile(r"<([A-Z][A-Z_]*(?:-\d+)?)>")


class Written(NamedTuple):
    """A value, and the range of characters that it takes in the file, line ends as they are."""

    name: str | None  # None for what only a copy must mind: a key, or a program's own notes
    line: int
    text: str
    start: int
    end: int
    write: Callable[[str], str] | None  # another text as it must stand in that range


WrittenEvent = Opening | Written | None


def written_pieces(events: Iterable[WrittenEvent]) -> Iterator[Piece]:
    return record_pieces(_events(events))


def _events(events: Iterable[WrittenEvent]) -> Iterator[Event]:
    for event in events:
        if not isinstance(event, Written):
            yield event
        elif event.name is not None:
            text = event.text if event.text.isascii() else without_surrogates(event.text)
            yield value(event.name, event.line, text)


def as_date(written: Written) -> Written:
    """Give a date that is only digits as YYYY-MM-DD. Another is written back in the first form.

    >>> born = as_date(Written("born", 1, "840309", 0, 6, str))
    >>> born.text, born.write("1982-11-20"), born.write("<DATE-1>")
    ('1984-03-09', '821120', '<DATE-1>')
    """
    date, write = _COMPACT_DATE.match(written.text), written.write
    if not (date and write):
        return written
    year, month, day, joint, time = date.groups("")
    century = "" if len(year) == 4 else "20" if year <= _LAST_SHORT_YEAR else "19"
    clock = time and " " + ":".join(re.findall("..", time))

    def compact(new: re.Match[str]) -> str:
        parts = new[1][-len(year) :], new[2], new[3]
        digits = (" " if " " in date[0] else "").join(parts)
        return digits + (joint + new[4].replace(":", "") if new[4] else "")

    text = f"{century}{year}-{month}-{day}{clock}{written.text[date.end() :]}"
    return written._replace(text=text, write=lambda new: write(_ISO_DATE.sub(compact, new, 1)))


def with_square_tags(text: str) -> str:
    """Rewrite the tags of a copy, for a format in which angle brackets are syntax.

    >>> with_square_tags("CN=<PERSON-1>")
    'CN=[PERSON-1]'
    """
    return _TAG.sub(r"[\1]", text)
