import io
from collections import defaultdict
from unittest.mock import patch

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment

from dbs.lexicons import fold
from dbs.lexicons.names import is_common_name
from extractors import Place
from extractors.ole.packing import packed
from extractors.text.lines import prose_blocks
from extractors.text.outline import Outline
from scanner import inspect_file
from scanner.reading.masking import NAME_PIECES, mask_name, office_words
from tests.extractors.opendocument import package
from tests.extractors.samples.doc import HEADING, doc_streams
from tests.extractors.samples.rtf import rtf_file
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


# Each paragraph, and whether it is a heading.
LETTER = [
    ("To jo@one.example", False),
    ("Salary of Helen Marsh", True),
    (NONE.strip(), False),
    ("", False),
    ("Ask jo@two.example", False),
    ("Her depression, jo@three.example", True),
    ("word " * 4_000 + "jo@four.example", False),
    ("Ask jo@five.example", False),
]


def as_docx():
    document, file = docx.Document(), io.BytesIO()
    document.styles["Heading 1"].style_id = "Nadpis1"
    own = document.styles.add_style("Chapter", 1)
    own.base_style = document.styles["Heading 1"]
    styles = iter([own, own.base_style])
    for text, is_heading in LETTER:
        document.add_paragraph(text, next(styles) if is_heading else None)
    document.save(file)
    return file.getvalue()


def as_odt():
    tags = [("text:h" if is_heading else "text:p", text) for text, is_heading in LETTER]
    return package("text", "".join(f"<{tag}>{text}</{tag}>" for tag, text in tags))


def as_rtf():
    level = {True: r"\outlinelevel0", False: ""}
    return rtf_file("".join(rf"\pard{level[is_it]} {text}\par" for text, is_it in LETTER))


def as_doc():
    return packed(doc_streams(*((f"{text}\r", HEADING * is_it) for text, is_it in LETTER)))


@pytest.mark.parametrize("make", [as_docx, as_odt, as_rtf, as_doc])
def test_a_finding_in_a_body_has_its_heading_and_paragraph(tmp_path, make):
    path = tmp_path / make.__name__.replace("_", ".")
    path.write_bytes(make())
    assert [each.location for each in inspect_file(path).entities if each.label == "EMAIL"] == [
        "paragraph 1",
        "paragraph 2 under heading 1 “Salary of ***”",
        "heading 2",
        "paragraph 1 under heading 2",
        "paragraph 2 under heading 2",
    ]


@given(st.lists(st.text("ab \n", max_size=30).map(str.strip).filter(bool), max_size=6))
def test_counting_paragraphs_changes_no_text_and_misplaces_no_line(paragraphs):
    with patch("extractors.text.lines.BLOCK_CHARACTERS", 7):
        blocks = list(Outline().blocks(paragraphs, Place()))
        assert blocks == list(prose_blocks(paragraphs, Place()))
    letters = defaultdict(str)
    for block in blocks:
        for line, paragraph in zip(block.text.splitlines(), block.paragraphs, strict=True):
            letters[paragraph.number] += line.replace(" ", "")
    assert letters == {n: "".join(text.split()) for n, text in enumerate(paragraphs, 1)}
