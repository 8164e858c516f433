"""Workbooks in a ZIP package, whose parts may be XML or binary."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import IO

from python_calamine import CalamineWorkbook

from extractors.blocks import Place
from extractors.excel.sheets import read_sheets, sheet_blocks
from extractors.excel.survey import Survey
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_related
from extractors.source import Piece, Source

# By calamine, which knows no limits.
_LOADED_WHOLE = ("sharedstrings.xml", "styles.xml", "sharedstrings.bin", "styles.bin")


def read_packaged_sheets(
    source: Source, package: Package, parts: list[str], survey_sheet: Callable[[IO[bytes]], Survey]
) -> Iterator[Piece]:
    def read_sheet(index: int, place: Place) -> Iterator[Piece]:
        package.claim(parts[index])
        with package.open(parts[index]) as file:
            survey = survey_sheet(file)
        yield from sheet_blocks(workbook, survey, place)
        yield from read_related(package, parts[index], place)

    data = source.read_whole(MAX_IN_MEMORY_BYTES)
    for part in package.unclaimed_parts():
        if part.endswith(_LOADED_WHOLE):
            package.verify(part)
    with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
        yield from read_sheets(workbook, read_sheet)
