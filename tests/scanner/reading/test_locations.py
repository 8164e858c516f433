import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment

from dbs.lexicons import fold
from dbs.lexicons.names import is_common_name
from scanner import inspect_file
from scanner.reading.masking import NAME_PIECES, mask_name, office_words
from tests.files import zip_file
from tests.scanner.samples import HIGH, NONE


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


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("HIV positive.txt", "***.txt"),
        ("Rehab referral alcohol.txt", "***.txt"),
        ("staff/Eva Malá 855112-0012.pdf", "staff/***.pdf"),
        ("scan 855112/2012.pdf", "scan ***/***.pdf"),
        ("letter 14-03-84.txt", "letter ***.txt"),
        ("mail from eva@payroll.org.eml", "mail ***.eml"),
        ("notes.tumour", "notes.***"),
        ("J.N. 🤰 癌.txt", "***.txt"),
        ("Payroll/report Q1 2021.xlsx", "Payroll/report Q1 2021.xlsx"),
        ("Přehled mzdy 3.csv", "Přehled mzdy 3.csv"),
        ("Sheet12", "Sheet12"),
        ("message 14022", "message 14022"),
        ("attachment 2.pdf", "attachment 2.pdf"),
        ("file at line 1234567", "file at line 1234567"),
        ("file at Diabetics B7", "file at *** B7"),
        ("file in the text", "file in the text"),
        ("message 8551120012", "message ***"),
    ],
)
def test_only_what_is_known_to_be_harmless_is_shown(name, shown):
    assert mask_name(name) == shown


@given(st.text(max_size=40))
def test_no_other_word_or_sign_of_any_name_is_shown(name):
    shown = mask_name(f"x {name} x")
    assert {fold(each) for each in NAME_PIECES.findall(shown) if each.isalpha()} <= office_words()
    assert all(each.isalnum() or each in " /._()-*" for each in shown)


def test_no_office_word_is_a_common_name():
    assert list(filter(is_common_name, office_words())) == []


def test_masked_members_are_told_apart_by_number_in_findings_and_gaps(tmp_path):
    members = {"notes.txt": NONE, "Eva pregnant.txt": HIGH, "Ota positive.txt": NONE}
    (tmp_path / "a.zip").write_bytes(zip_file(members, encrypted=["Ota positive.txt"]))
    found = inspect_file(tmp_path / "a.zip")
    assert {each.location for each in found.entities} == {"#2 ***.txt › line 1"}
    assert found.reason.endswith("(at #3 ***.txt)")
