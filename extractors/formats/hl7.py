"""HL7 version 2: messages alone, in batches, in MLLP frames or among the lines of a log."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extractors.data.written import WrittenEvent, written_pieces
from extractors.segments.naming import named, standard
from extractors.segments.syntax import Segment, Syntax, segments
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor
from extractors.text.decoding import decode

STREAMS = True

_HEADERS = ("MSH", "BHS", "FHS")
_HEADER = re.compile(r"(?:MSH|BHS|FHS)([^\w\s])((?:(?!\1)[^\w\s]){2,5})\1")
_FRAME_MARKS = ("\v", "\x1c")


@dataclass(frozen=True)
class _Syntax(Syntax):
    escape: str = "\\"

    def segment_pattern(self) -> str:
        """A segment also ends where a header follows on its line, as after a log's time."""
        return r"[\v\x1c]|.(?:[^\r\n\v\x1cM]++|M(?!SH\|\^~))*+"

    def unescaped(self, written: str) -> str:
        r"""
        >>> _DEFAULT.unescaped(r"Ren\XC3A9\e \T\ \H\son\N\\.br\C:\tmp")
        'Renée & son\nC:\\tmp'
        """
        if not self.escape or self.escape not in written:
            return written
        sign = re.escape(self.escape)
        escape = rf"{sign}([FSRTEHN]|X(?:[0-9A-Fa-f]{{2}})++|\.[a-z]{{2}}[ +\d-]{{0,5}}){sign}"
        return re.sub(escape, lambda found: self._meaning(found[1]), written)

    def escaped(self, text: str) -> str:
        if not self.escape:
            return super().escaped(text)
        codes = {**self._signs(), "X0D": "\r", ".br": "\n"}
        escapes = {sign: f"{self.escape}{code}{self.escape}" for code, sign in codes.items()}
        return "".join(escapes.get(sign, sign) for sign in text)

    def _signs(self) -> dict[str, str]:
        signs = self.element, self.component, self.repetition, self.subcomponent, self.escape
        return dict(zip("FSRTE", signs, strict=True))

    def _meaning(self, code: str) -> str:
        if code.startswith("X"):
            data = bytes.fromhex(code[1:])
            return data.decode("cp1252", "replace") if len(data) == 1 else decode(data)
        return "\n" if code.startswith(".") else self._signs().get(code, "")


_DEFAULT = _Syntax("\r", "|", "^", "~", "&")


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    return named(map(_adjusted, segments(source, _DEFAULT, _declared_at)), standard("hl7"))


def _declared_at(cursor: Cursor) -> Syntax | None:
    if not (header := cursor.peek(_HEADER)):
        return None
    component, repetition, escape, subcomponent = (header[2][at : at + 1] for at in range(4))
    return _Syntax("\r", header[1], component, repetition, subcomponent, escape=escape)


def _adjusted(segment: Segment) -> Segment:
    """Make a segment of a frame's mark, and count a header's delimiters as two fields."""
    if segment.token.text in _FRAME_MARKS:
        return segment._replace(tag=segment.token.text, parts=[])
    if segment.tag not in _HEADERS:
        return segment
    parts = [part._replace(element=part.element + 1) for part in segment.parts if part.element > 1]
    return segment._replace(parts=parts)
