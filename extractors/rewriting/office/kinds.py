"""The parts that a copy may have, by the kind of relation that leads to them."""

from typing import NamedTuple

_OFFICE = "application/vnd.openxmlformats-officedocument."
_WORD = _OFFICE + "wordprocessingml."
_EXCEL = _OFFICE + "spreadsheetml."


class Kind(NamedTuple):
    name: str  # in the copy, since the original's may be anybody's words; {} takes a number
    content_type: str
    label: str = ""  # for places


def _shared(folder: str) -> dict[str, Kind]:
    return {
        "core-properties": Kind(
            "docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml"
        ),
        "custom-properties": Kind("docProps/custom.xml", _OFFICE + "custom-properties+xml"),
        "theme": Kind(folder + "/theme/theme{}.xml", _OFFICE + "theme+xml"),
        "themeOverride": Kind(folder + "/theme/override{}.xml", _OFFICE + "themeOverride+xml"),
        "chart": Kind(folder + "/charts/chart{}.xml", _OFFICE + "drawingml.chart+xml", "chart"),
        "chartUserShapes": Kind(
            folder + "/drawings/shapes{}.xml", _OFFICE + "drawingml.chartshapes+xml", "chart"
        ),
    }


WORD_PARTS = {
    **_shared("word"),
    "officeDocument": Kind("word/document.xml", _WORD + "document.main+xml"),
    **{
        kind: Kind(f"word/{kind}{{}}.xml", f"{_WORD}{kind}+xml", kind)
        for kind in ("header", "footer")
    },
    **{
        kind: Kind(f"word/{kind}.xml", f"{_WORD}{kind}+xml", kind)
        for kind in (
            *("footnotes", "endnotes", "comments", "commentsExtended"),
            *("styles", "numbering", "settings", "fontTable"),
        )
    },
}
EXCEL_PARTS = {
    **_shared("xl"),
    "officeDocument": Kind("xl/workbook.xml", _EXCEL + "sheet.main+xml"),
    "worksheet": Kind("xl/worksheets/sheet{}.xml", _EXCEL + "worksheet+xml"),
    "chartsheet": Kind("xl/chartsheets/sheet{}.xml", _EXCEL + "chartsheet+xml"),
    "sharedStrings": Kind("xl/sharedStrings.xml", _EXCEL + "sharedStrings+xml"),
    "styles": Kind("xl/styles.xml", _EXCEL + "styles+xml", "styles"),
    "table": Kind("xl/tables/table{}.xml", _EXCEL + "table+xml"),
    "comments": Kind("xl/comments{}.xml", _EXCEL + "comments+xml", "comments"),
    "threadedComment": Kind(
        "xl/threadedComments/threadedComment{}.xml",
        "application/vnd.ms-excel.threadedcomments+xml",
        "comments",
    ),
    "person": Kind("xl/persons/person.xml", "application/vnd.ms-excel.person+xml", "comments"),
    "drawing": Kind("xl/drawings/drawing{}.xml", _OFFICE + "drawing+xml", "drawing"),
    "vmlDrawing": Kind("xl/drawings/vmlDrawing{}.vml", _OFFICE + "vmlDrawing", "drawing"),
}

# Left out without a word: Office makes them anew, and nobody would miss them.
BOOKKEEPING = frozenset(
    {
        *("extended-properties", "extendedProperties", "calcChain", "webSettings", "people"),
        *("stylesWithEffects", "commentsIds", "commentsExtensible", "chartStyle"),
        *("chartColorStyle", "sheetMetadata"),
    }
)
_LEFT_OUT = {
    "a picture": ("image", "hdphoto"),
    "a thumbnail": ("thumbnail",),
    "an embedded object": ("oleObject", "package", "aFChunk"),
    "a macro": ("vbaProject", "xlMacrosheet", "keyMapCustomizations"),
    "a control": ("control", "ctrlProp"),
    "printer settings": ("printerSettings",),
    "a link to another file": ("externalLink", "attachedTemplate", "subDocument", "hyperlink"),
    "a link to a database": ("connections", "queryTable", "mailMergeSource"),
    "a pivot table, except for its cells": ("pivotTable", "pivotCacheDefinition"),
    "a diagram": tuple(
        f"diagram{part}" for part in ("Data", "Layout", "QuickStyle", "Colors", "Drawing")
    ),
    "custom data": ("customXml",),
    "building blocks": ("glossaryDocument",),
    "a change log": ("revisionHeaders", "usernames"),
    "a font": ("font",),
}


def description(kind: str) -> str:
    """
    >>> description("image"), description("anything")
    ('a picture', 'a part of an unknown kind')
    """
    known = (words for words, kinds in _LEFT_OUT.items() if kind in kinds)
    return next(known, "a part of an unknown kind")
