"""XPS and OpenXPS documents, as Windows prints them to a file."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from urllib.parse import unquote

from extractors.blocks import Gap, PartKind, Place, Status
from extractors.failures import guarded, salvaging
from extractors.ooxml.package import Package
from extractors.ooxml.properties import read_properties
from extractors.source import Piece, Source
from extractors.text.layout import Fragment, reading_order
from extractors.text.lines import prose_blocks
from extractors.text.links import link_text
from extractors.text.stories import DESCRIPTIONS, Aside, aside_blocks
from extractors.xml import parse
from extractors.xps.fonts import glyph_widths
from extractors.xps.glyphs import fragment_of, joined_runs
from extractors.xps.parts import Parts

# A page that is drawn at such length, for its text, may show letters as outlines or as dots.
MAX_DRAWING_CHARACTERS, MAX_DRAWING_PER_LETTER = 20_000, 100
UNNAMED_GLYPHS = "the page may show letters that it does not name"

_PAGE_ENDING = ".fpage"
_TEXTLESS_PART = re.compile(
    r"\[content_types\]\.xml|docprops/.*|.*discardcontrol.*|(.*/)?metadata/.*(_pt\.xml|\.jpe?g|\.png)"
    r"|.*\.(rels|fdseq|fdoc|frag|odttf|[ot]tf|ttc|icc|icm|psmdcp)"
)
_DESCRIBING = ("AutomationProperties.Name", "AutomationProperties.HelpText")


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    parts = Parts(package)
    widths = cache(partial(glyph_widths, parts))
    pages = [name for name in parts.names if name.endswith(_PAGE_ENDING)]
    for number, page in enumerate(pages, 1):
        place = Place(part=f"page {number}")
        yield from guarded(_read_page(parts, page, widths, place), place)
    yield from read_properties(package)
    for name in parts.names:
        if not name.endswith(_PAGE_ENDING) and not _TEXTLESS_PART.fullmatch(name):
            yield parts.member(name)


def _read_page(
    parts: Parts, page: str, widths: Callable[[str], list[float]], place: Place
) -> Iterator[Piece]:
    runs: list[Fragment] = []
    asides: list[Aside] = []
    has_unnamed_glyphs, drawing = False, 0
    with parts.open(page) as file, salvaging(parse(file, ["Glyphs", "Path", "Canvas"])) as elements:
        for _, name, element in elements:
            asides += [(DESCRIPTIONS, text) for key in _DESCRIBING if (text := element.get(key))]
            if target := element.get("FixedPage.NavigateUri"):
                asides.append((PartKind.LINKS, link_text(target)))
            if name == "Glyphs" and element.get("UnicodeString"):
                font = _font_part(page, element.get("FontUri", ""))
                runs.append(fragment_of(element, widths(font)))
            elif name == "Glyphs" and ";" in element.get("Indices", ""):  # one alone is a bullet
                has_unnamed_glyphs = True
            elif name == "Path":
                drawing += len(element.get("Data", ""))
            element.clear()
        yield from prose_blocks(reading_order(joined_runs(runs)), place)
        yield from aside_blocks(asides, place)
        most = MAX_DRAWING_CHARACTERS + MAX_DRAWING_PER_LETTER * sum(len(run.text) for run in runs)
        if has_unnamed_glyphs or drawing > most:
            yield Gap(Status.UNSUPPORTED, UNNAMED_GLYPHS, place)


def _font_part(page: str, uri: str) -> str:
    path = posixpath.join(posixpath.dirname(page), unquote(uri.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/").lower()
