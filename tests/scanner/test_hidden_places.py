"""A file whose only personal data stands where nobody looks is flagged all the same."""

import pytest
from openpyxl import Workbook
from openpyxl.worksheet.datavalidation import DataValidation

from scanner import inspect_file
from tests.files import saved


def page(markup: str) -> bytes:
    return f"<html><body><p>Staff</p>{markup}".encode()


def workbook(formula: str | None = None, **validation: str) -> bytes:
    book = Workbook()
    for row in (("Name", "BSN"), ("Eva Berg", formula)):
        book.active.append(row)
    book.active.add_data_validation(DataValidation(sqref="C2", **validation))
    return saved(book)


HIDING = {
    "attribute.html": page('<div data-name="Eva Berg" data-bsn="111222333"></div>'),
    "field.html": page('<input type="hidden" name="ctl00$txtBSN" value="111222333">'),
    "link.html": page('<a href="https://example.org/staff?bsn=111222333">Open</a>'),
    "link.log": b"See https://example.org/staff?page=2&bsn=111222333 today",
    "cut.html": page('<div data-bsn="111222333'),
    "formula.xlsx": workbook('="111222333"'),
    "prompt.xlsx": workbook(prompt="Her BSN is 111222333"),
    "choices.xlsx": workbook(type="list", formula1='"none,BSN 111222333,12"'),
}


@pytest.mark.parametrize("name", HIDING)
def test_an_identifier_is_found(tmp_path, name: str) -> None:
    (tmp_path / name).write_bytes(HIDING[name])
    result = inspect_file(tmp_path / name)
    assert result.level == "high"
    assert [each.text for each in result.entities if each.label == "NATIONAL_ID"] == ["111222333"]


def test_a_login_page_holds_no_credential(tmp_path) -> None:
    code = "q7Lm2Xv9CrT4b6ZdW1kP8sYe3Ha5"
    markup = (
        f'<input type="hidden" name="authenticity_token" value="{code}">'
        '<input type="password" name="password" id="field1" placeholder="Password">'
        f'<a href="https://example.org/leave?token={code}">Unsubscribe</a>'
    )
    (tmp_path / "login.html").write_bytes(page(markup))
    assert inspect_file(tmp_path / "login.html").level == "none"


def test_encoded_values_flag_a_file_and_leave_a_txt_files_text_as_it_is(tmp_path) -> None:
    content = "GET /pay?card=4539%201488%200343%206467\nWrite to eva@example.org"
    for name in ("access.txt", "access.log"):
        (tmp_path / name).write_text(content, newline="")
    typed, log = inspect_file(tmp_path / "access.txt"), inspect_file(tmp_path / "access.log")
    assert (typed.level, log.level, typed.text) == ("high", "high", content)
    assert all(content[each.start : each.end] == each.text for each in typed.entities)
    for findings in (typed.decoded, log.entities):
        [card] = [each for each in findings if each.label == "CARD"]
        assert (card.text, card.location) == ("4539 1488 0343 6467", "decoded › line 1")
