"""Excel workbooks from version 5 to 2003."""

from collections.abc import Iterator
from io import BytesIO

from python_calamine import CalamineWorkbook

from extractors.blocks import WHOLE_FILE, Place
from extractors.excel.biff import Workbook
from extractors.excel.remembered import pivot_strings, read_change_log
from extractors.excel.sheets import read_sheets, sheet_blocks
from extractors.excel.survey import check_extent
from extractors.failures import guarded
from extractors.ole.drawings import pictures, shape_blocks
from extractors.ole.macros import read_macros
from extractors.ole.objects import embedded_objects
from extractors.ole.packing import packed
from extractors.ole.properties import read_properties
from extractors.ole.storage import Storage
from extractors.source import Piece, Source
from extractors.text.lines import prose_blocks
from extractors.text.stories import DELETED, story_place


def read(source: Source) -> Iterator[Piece]:
    def read_sheet(index: int, place: Place) -> Iterator[Piece]:
        return sheet_blocks(cells, index, surveys[index], place, recode)

    root = Storage.root(source)
    workbook = Workbook(root.read("Workbook") or root.read("Book"))
    surveys = [workbook.survey(start) for start in workbook.sheet_starts]
    check_extent(*surveys)  # calamine loads them all when it opens the file
    # Packed alone, lest calamine take an embedded workbook's stream for this one.
    alone = BytesIO(packed({"Workbook": workbook.mended_stream(surveys)}))
    recode = workbook.recode if workbook.is_old else None
    with CalamineWorkbook.from_filelike(alone) as cells:
        yield from read_sheets(cells, read_sheet, recode)
    yield from workbook.own.aside_blocks(WHOLE_FILE)
    place = story_place(WHOLE_FILE, "pivot cache")
    for caches in root.storages("_SX_DB_CUR"):
        for cache in map(caches.read, caches.stream_names()):
            yield from guarded(prose_blocks(pivot_strings(cache), place), place)
    place = story_place(WHOLE_FILE, DELETED)
    yield from guarded(read_change_log(root.read("Revision Log"), place), place)
    drawings = b"".join(workbook.drawings)
    yield from guarded(shape_blocks(drawings), WHOLE_FILE)
    yield from read_properties(root)
    yield from pictures(drawings)
    yield from embedded_objects(root.storages("MBD"))
    for project in root.storages("_VBA_PROJECT"):
        yield from read_macros(project)
