import openpyxl
from openpyxl.comments import Comment

from scanner import inspect_file
from tests.scanner.samples import HIGH


def test_a_sheet_comes_before_its_part(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Mzdy"
    book.active["B2"] = HIGH
    book.active["B2"].comment = Comment(HIGH, "")
    book.save(tmp_path / "book.xlsx")
    found = inspect_file(tmp_path / "book.xlsx").entities
    assert [each.location for each in found if each.label == "CARD"] == [
        "Mzdy!B2",
        "Mzdy › comments",
    ]
