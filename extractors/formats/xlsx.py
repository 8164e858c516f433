"""Excel workbooks."""

from collections.abc import Iterator
from functools import partial

from extractors.blocks import WHOLE_FILE, Place
from extractors.compressed_lists import StringTable
from extractors.excel.packaged import read_packaged_sheets, read_shared
from extractors.ooxml.package import Package
from extractors.ooxml.parts import read_part, read_remaining
from extractors.ooxml.worksheet import TRUE, Formats, cell_formats, shared_strings, sheet_rows
from extractors.source import Piece, Source
from extractors.xml import attribute, parse


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    main = package.main_part()
    sheets, from_1904 = _listing(package, main)
    styles = read_shared(package, "styles", partial(cell_formats, from_1904=from_1904))
    formats: Formats = {str(number): format for number, format in enumerate(styles)}
    strings = StringTable(read_shared(package, "sharedStrings", shared_strings))
    read_rows = partial(sheet_rows, strings=strings, formats=formats)
    yield from read_packaged_sheets(package, sheets, read_rows)
    yield from read_part(package, main, WHOLE_FILE)
    yield from read_remaining(package)


def _listing(package: Package, workbook: str) -> tuple[list[tuple[str, Place]], bool]:
    """Give each sheet's part and place, and tell whether dates are counted from 1904."""
    targets = {relation.id: relation.target for relation in package.relations(workbook)}
    sheets, from_1904 = [], False
    with package.open(workbook) as file:
        for _, name, element in parse(file, ["sheet", "workbookPr"]):
            if name == "workbookPr":
                from_1904 = from_1904 or element.get("date1904") in TRUE
            elif id := attribute(element, "id"):
                hidden = element.get("state", "visible") != "visible"
                place = Place(sheet=element.get("name", ""), hidden=hidden)
                sheets.append((targets.get(id, ""), place))
    return sheets, from_1904
