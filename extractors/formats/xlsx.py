"""Excel workbooks. calamine reads the cells; what it leaves out comes from the XML."""

from collections.abc import Iterator
from functools import partial

from extractors.blocks import WHOLE_FILE
from extractors.excel.packaged import read_packaged_sheets
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.ooxml.worksheet import cell_masks, compact_sheet, survey_sheet
from extractors.source import Piece, Source


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    main = package.main_part()
    sheets = package.listed_parts(main, "sheet")
    survey = partial(survey_sheet, style_masks=cell_masks(package, main))
    yield from read_packaged_sheets(source, package, sheets, survey, compact_sheet)
    yield from read_part(package, main, WHOLE_FILE)
    yield from read_remaining(package)
