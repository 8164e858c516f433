"""From the runs of glyphs on an XPS page to fragments of text that know where they stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from math import hypot

from extractors.text.layout import Box, Fragment, around
from extractors.xml import Element, local_name

USUAL_WIDTH = 0.5  # in ems, of a glyph whose own is not known
MAX_LETTER_GAP = 0.15  # in ems

_GLYPH = re.compile(r"(?:\([\d:]+\))?(?P<index>\d*)(?:,(?P<advance>[^,]*))?")
_SEPARATOR = re.compile(r"[,\s]+")


def fragment_of(glyphs: Element, widths: Sequence[float]) -> Fragment:
    """`widths` are those of the run's font."""
    text = glyphs.get("UnicodeString", "").removeprefix("{}")
    size = float(glyphs.get("FontRenderingEmSize", 0))
    x, y = float(glyphs.get("OriginX", 0)), float(glyphs.get("OriginY", 0))
    entries = zip_longest(glyphs.get("Indices", "").split(";"), text, fillvalue="")
    width = size * sum(_advance(entry, widths) for entry, _ in entries)
    for element in (glyphs, *glyphs.iterancestors()):
        if matrix := _matrix(element):
            a, b, c, d, e, f = matrix
            x, y = a * x + c * y + e, b * x + d * y + f
            width, size = width * hypot(a, b), size * hypot(c, d)
    return Fragment(text, Box(x, y - size, x + width, y))


def joined_runs(runs: Iterable[Fragment]) -> Iterator[Fragment]:
    """Join the runs that touch, as a word is cut wherever its font or spacing changes."""
    groups: list[list[Fragment]] = []
    for run in runs:
        if groups and _follows(groups[-1][-1].box, run.box):
            groups[-1].append(run)
        else:
            groups.append([run])
    for group in groups:
        if text := "".join(run.text for run in group).strip():
            yield Fragment(text, around(run.box for run in group))


def _follows(before: Box, after: Box) -> bool:
    is_close = before.left <= after.left <= before.right + MAX_LETTER_GAP * after.height
    return is_close and before.is_level_with(after)


def _advance(entry: str, widths: Sequence[float]) -> float:
    """
    >>> _advance("1,62.5", []), _advance("(2:1)1", [0.1, 0.3]), _advance("", [0.1])
    (0.625, 0.3, 0.5)
    """
    glyph = _GLYPH.match(entry.strip())
    if glyph and glyph["advance"]:
        return float(glyph["advance"]) / 100
    if glyph and glyph["index"] and widths:  # the last width is also that of all later glyphs
        return widths[min(int(glyph["index"]), len(widths) - 1)]
    return USUAL_WIDTH


def _matrix(element: Element) -> list[float]:
    text = element.get("RenderTransform", "")
    first = next(element.iterchildren("{*}*"), None)
    if first is not None and local_name(first).endswith(".Resources"):
        first = first.getnext()
    if first is not None and local_name(first).endswith(".RenderTransform"):
        text = "".join(matrix.get("Matrix", "") for matrix in first)
    is_given = text and not text.startswith("{")  # and is no reference to a resource
    return [float(number) for number in _SEPARATOR.split(text.strip())] if is_given else []
