"""Edits for the encoded stretches of a text, which an editor cannot read as they are written.

Among escapes only the edited values change. Base64 and the like go whole if anything in them
would be edited, or if they hold more than text.
"""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from urllib.parse import quote

from extractors.blocks import Block, Gap
from extractors.encoded import Stretch, stretches
from extractors.encoded.content import is_document, is_meaningful_text, is_text
from extractors.encoded.escapes import ESCAPINGS
from extractors.encoded.streaming import Found, StretchSearch
from extractors.encoded.utf16 import extended_letter
from extractors.limits import MAX_ENCODED_CHARACTERS, MAX_NESTING, too_large
from extractors.rewriting.edits import Edit, apply_edits, merged, take_edits
from extractors.rewriting.gaps import left_out
from extractors.text.decoding import decode

REMOVED = "<ENCODED>"

_UNDO = {escaping.name: escaping.undo for escaping in ESCAPINGS}
_BYTES = "{0}[c-fC-F]{1}(?:{0}[89abAB]{1})+|{0}{1}{1}"  # of one letter in UTF-8, or any one
_HEX = "[0-9a-fA-F]"
_BACKSLASHED = _BYTES.format(r"\\x", _HEX) + (
    rf"|\\u[dD]{_HEX}{{3}}\\u{_HEX}{{4}}|\\u{_HEX}{{4}}|\\[0-3][0-7]{{2}}(?:\\2[0-7]{{2}})*|\\."
)
# What stands for one character, or for none, in each encoding that can be edited in place.
_ESCAPE = {
    encoding: re.compile(f"({pattern})", re.DOTALL)
    for encoding, pattern in {
        "percent": _BYTES.format("%", _HEX) + rf"|%u{_HEX}{{4}}|[+?&]",
        "quoted-printable": _BYTES.format(r"(?:=\r?\n)?=", _HEX) + r"|=\r?\n",
        "backslash": _BACKSLASHED,
        "folded line": rf"\r?\n[ \t]|{_BACKSLASHED}",
        "character reference": r"&#?\w+;",
        "UTF-16": r".?\x00|.\x01",
    }.items()
}
_WRITTEN_PLAINLY = ("encoded word", "8-bit text")


@dataclass
class EncodedEditor:
    """An `Editor` of the encoded stretches alone. It shows their decoded text to `edits_of`."""

    edits_of: Callable[[str], Iterable[Edit]]
    left_out: list[Gap] = field(default_factory=list)

    def __call__(self, blocks: Iterable[Block]) -> Iterator[list[Edit]]:
        search = StretchSearch()
        waiting: deque[range] = deque()  # the blocks that are not answered yet
        edits: deque[Edit] = deque()  # all offsets count from the start of the first block
        end = 0
        for block in blocks:
            waiting.append(range(end, end := end + len(block.text)))
            edits += self._for_found(search.add(block))
            while waiting and waiting[0].stop <= search.settled:
                yield take_edits(edits, waiting.popleft())
        edits += self._for_found(search.finish())
        yield from (take_edits(edits, span) for span in waiting)

    def all_edits(self, text: str, depth: int = 0) -> list[Edit]:
        """Give the edits of a whole text, for what is plain in it and for what is encoded."""
        inner = (edit for each in stretches(text) for edit in self._edits(each, text, depth + 1))
        return merged([*self.edits_of(text), *inner])

    def _for_found(self, found: Iterable[Found]) -> Iterator[Edit]:
        for stretch, block, offset, is_cut in found:
            if is_cut:  # there is no telling where it ends
                raise too_large("encoded characters", MAX_ENCODED_CHARACTERS)
            origin = stretch.start - offset
            in_block = stretch._replace(start=offset, end=stretch.end - origin)
            for start, end, replacement in self._edits(in_block, block.text, 1):
                if replacement == REMOVED:
                    self.left_out.append(left_out(f"content in {stretch.encoding}", block.place))
                yield Edit(origin + start, origin + end, replacement)

    def _edits(self, stretch: Stretch, text: str, depth: int) -> list[Edit]:
        """`text` holds the stretch, or only its start."""
        start, end, encoding, data, _ = stretch
        is_only_text = not is_document(data) and (is_text(data) or is_meaningful_text(data))
        if depth > MAX_NESTING or (stretch.is_file and not is_only_text):
            return [Edit(start, end, REMOVED)]
        if encoding in _ESCAPE and end <= len(text):
            edits = self._among_escapes(text[start:end], encoding, depth)
            return [Edit(start + each.start, start + each.end, each.replacement) for each in edits]
        if not (edits := self.all_edits(stretch.text, depth)):
            return []
        if encoding in _ESCAPE or encoding in _WRITTEN_PLAINLY:
            return [Edit(start, end, apply_edits(stretch.text, edits))]
        return [Edit(start, end, REMOVED)]

    def _among_escapes(self, written: str, encoding: str, depth: int) -> list[Edit]:
        pieces = _ESCAPE[encoding].split(written)  # every second one is an escape
        meanings = [_meaning(each, encoding) if n % 2 else each for n, each in enumerate(pieces)]
        starts, meant = ([0, *accumulate(map(len, each))] for each in (pieces, meanings))
        edits = []
        for start, end, replacement in self.all_edits("".join(meanings), depth):
            first, last = bisect_right(meant, start) - 1, bisect_left(meant, end) - 1
            lead = 0 if first % 2 else start - meant[first]
            tail = 0 if last % 2 else meant[last + 1] - end
            escaped = _escaped(replacement, encoding)
            edits.append(Edit(starts[first] + lead, starts[last + 1] - tail, escaped))
        return merged(edits)


def _meaning(escape: str, encoding: str) -> str:
    if encoding == "UTF-16":
        return escape[:-1] if escape[-1] == "\0" else extended_letter(escape[0])
    data = _UNDO[encoding](escape)
    return data.decode() if data.isascii() else decode(data, "utf-8")


def _escaped(text: str, encoding: str) -> str:
    if encoding == "UTF-16":
        return "".join(f"{sign}\0" if sign.isascii() else "_\0" for sign in text)
    return quote(text, safe="<>*") if encoding == "percent" else text
