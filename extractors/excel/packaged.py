"""Workbooks in a ZIP package, whose parts may be XML or binary."""

from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from shutil import copyfileobj
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from python_calamine import CalamineWorkbook

from extractors.archives.zip_entries import with_common_methods
from extractors.blocks import Place
from extractors.excel.compaction import Compaction
from extractors.excel.sheets import read_sheets, sheet_blocks
from extractors.excel.survey import Survey, check_extent
from extractors.limits import MAX_IN_MEMORY_BYTES
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_related
from extractors.source import Piece, Source

# By calamine, which knows no limits.
_LOADED_WHOLE = ("sharedstrings.xml", "styles.xml", "sharedstrings.bin", "styles.bin")
_LISTINGS = ("[content_types].xml", ".rels")

SurveySheet = Callable[[IO[bytes]], Survey]
CompactSheet = Callable[[IO[bytes], Compaction], Iterable[bytes]]


def read_packaged_sheets(
    source: Source,
    package: Package,
    parts: list[str],
    survey_sheet: SurveySheet,
    compact_sheet: CompactSheet,
) -> Iterator[Piece]:
    def read_sheet(index: int, place: Place) -> Iterator[Piece]:
        package.claim(parts[index])
        with package.open(parts[index]) as file:
            survey = survey_sheet(file)
        if survey.is_sparse:
            check_extent(survey)
            survey.compaction = Compaction()
            with package.open(parts[index]) as file:
                copy = _with_sheet(package, parts[index], compact_sheet(file, survey.compaction))
            with CalamineWorkbook.from_filelike(copy) as compacted:
                yield from sheet_blocks(compacted, index, survey, place)
        else:
            yield from sheet_blocks(workbook, index, survey, place)
        yield from read_related(package, parts[index], place)

    data = with_common_methods(source.read_whole(MAX_IN_MEMORY_BYTES), source.budget)
    for part in package.unclaimed_parts():
        if part.endswith(_LOADED_WHOLE):
            package.verify(part)
    with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
        yield from read_sheets(workbook, read_sheet)


def _with_sheet(package: Package, sheet: str, content: Iterable[bytes]) -> BytesIO:
    """A package with only this sheet and what calamine needs to read it."""
    needed = (package.main_part(), *_LOADED_WHOLE, *_LISTINGS)
    copy = BytesIO()
    with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for part, name in package.entry_names().items():
            if part == sheet:
                with archive.open(name, "w", force_zip64=True) as target:
                    target.writelines(content)
            elif part.endswith(needed):
                with (
                    package.open(part) as file,
                    archive.open(name, "w", force_zip64=True) as target,
                ):
                    copyfileobj(file, target)
    copy.seek(0)
    return copy
