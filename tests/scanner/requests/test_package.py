import json
import stat
import sys
from io import BytesIO
from pathlib import Path

import docx
import pytest

from scanner import Index, Settings, UsageError
from scanner.requests.package import EDIT, IDENTIFY, KEEP, READ
from scanner.requests.person import person_of
from tests.files import docx_file, pdf_file, saved, xlsx_file, zip_file
from tests.scanner.drives import write
from tests.scanner.requests.packages import extracted, raw, rows_of
from tests.scanner.requests.request_cases import (
    CASES,
    LOGIN,
    MAIL,
    NAME,
    NUMBER,
    OF_OTHERS,
    PAYROLL,
)

STAFF = [
    ["Staff no", "Surname", "First name", "Login", "E-mail", "Phone", "Manager", "Manager e-mail"],
    [NUMBER, "Veldkamp", "Marijke", LOGIN, MAIL, "0113 496 0000", "Owen Pryce", "op@firm.example"],
    ["E-1200", "Renner", "Tobias", "trenner", "tr@firm.example", "0113 496 0000", NAME, MAIL],
    ["E-5001", "Novák", "Jan", "jnovak1", "jn1@firm.example", "", NAME, MAIL],
    ["E-5002", "Novák", "Jan", "jnovak2", "jn2@firm.example", "", NAME, MAIL],
]  # fmt: skip


def as_csv(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def minutes():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Case of Tobias Renner, gout"
    document.add_paragraph("Marijke Veldkamp asked for a new chair. She has sciatica.")
    document.add_paragraph("Tobias Renner is off. He is in rehab.")
    table = document.add_table(rows=0, cols=len(PAYROLL[0]))
    for row in PAYROLL:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)
    return saved(document, author="Owen Pryce", title="Oostra pregnant")


BINARY_CASES = {
    "minutes.docx": (minutes(), "sciatica|43875|asthma", f"rehab|{OF_OTHERS}"),
    "book.xlsx": (
        xlsx_file({"Pay": PAYROLL, "Tobias Renner": [["Loan", 7777], ["Approved by", NAME]]}),
        "Salary|43875|asthma",
        f"7777|{OF_OTHERS}",
    ),
    "payslips.pdf": (
        pdf_file(
            "Payslip\nGross pay: 51230.00\nName: Tobias Renner\nTax code: K475X",
            "Payslip\nName: Marijke Veldkamp\nGross pay: 43875.00",
            "Payslip\nGross pay: 61115.00\nName: Priya Raman",
        ),
        "43875",
        "Renner|51230|K475X|61115|Raman",
    ),
    "Renner dismissal/Tobias and Marijke.zip": (
        zip_file(
            {
                "Renner_Tobias/note.txt": "Unfit for work: shingles.",
                "Veldkamp_Marijke/note.txt": "Unfit for work: concussion.",
                "cover for Renner.docx": docx_file("Marijke Veldkamp works the late shift."),
            }
        ),
        "concussion|late shift",
        "Renner|Tobias|shingles|dismissal",
    ),
}
OTHER_FILES = {
    "lone.txt": "Marijke is off again with her depression.",
    "launch.txt": f"Spring launch\n{NAME}\n\nLamps come in green and blue.\n",
    "someone_else.txt": "Tobias Renner is off with gout.",
    "team.csv": "Name,Manager,Salary\nTobias Renner,Marijke Veldkamp,51230\nAda Quill,,2\n",
    "Marijke Veldkamp contract.docx": b"PK\x03\x04 cut short",
    "jan_1.txt": "Employee: Jan Novák\nStaff number: E-5001\nSalary: £31,000\n",
    "jan_2.txt": "Employee: Jan Novák\nStaff number: E-5002\nSalary: £62,000\n",
    "numbered.csv": "Nr,Name,Salary\n50017,Petr Bureš,28450\n50018,Ada Quill,39100\n",
    "jan_either.txt": "Jan Novák has been diagnosed with diabetes.\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("requests").resolve()
    contents = {name: case[0] for name, case in (CASES | BINARY_CASES).items()}
    write(folder / "drive", contents | OTHER_FILES)
    write(folder, {"staff.csv": as_csv(STAFF)})
    return folder


@pytest.fixture(scope="module")
def index(folder):
    index = Index(Settings(db=folder / "index.db", key_file=folder / "key", workers=1, ocr=False))
    index.scan(folder / "drive")
    return index


@pytest.fixture(scope="module")
def package(index, folder):
    return index.request(NUMBER, folder / "out", staff=folder / "staff.csv")


def copy_of(package, name):
    return next(each.copy for each in package.files if each.path.endswith(Path(name).name))


def names(files):
    return {Path(each.path).name for each in files}


@pytest.mark.parametrize("name", CASES | BINARY_CASES)
def test_the_subject_stays_and_other_people_go_with_their_matters(package, name):
    _, stays, goes = (CASES | BINARY_CASES)[name]
    text, whole = extracted(copy_of(package, name)), raw(copy_of(package, name))
    assert [each for each in stays.split("|") if each not in text] == []
    assert [each for each in filter(None, goes.split("|")) if each in text + whole] == []


def test_a_document_keeps_its_format_and_its_table_only_the_subjects_row(package):
    [table] = docx.Document(BytesIO(copy_of(package, "minutes.docx").read_bytes())).tables
    assert [row.cells[0].text for row in table.rows] == ["Staff no", NUMBER]
    assert copy_of(package, "payslips.pdf").read_bytes().startswith(b"%PDF")


def test_the_manifest_lists_every_copy_and_no_path(package, folder):
    manifest = package.for_subject / "manifest.csv"
    listed = {row["file"]: row["removed"] for row in rows_of(manifest)}
    assert {*listed, manifest.name} == {each.name for each in package.for_subject.iterdir()}
    assert listed[copy_of(package, "Marijke_Veldkamp_review.txt").name] == "nothing"
    assert "passwords" in listed[copy_of(package, "dump.sql").name]
    assert not any(each in raw(manifest) for each in (folder.name, "Renner", "Tobias"))


def test_what_the_officer_must_check_is_listed_apart(package):
    checks = {
        (Path(r["file"]).name, r["check"]) for r in rows_of(package.for_officer / "to-check.csv")
    }
    assert checks >= {
        ("lone.txt", "weaker match"),
        ("team.csv", "withheld"),
        ("Marijke Veldkamp contract.docx", "withheld"),
        ("Marijke Veldkamp contract.docx", "not searched"),
        ("two_marijkes.txt", "unclear"),
    }
    assert "depression" not in "".join(map(extracted, package.for_subject.iterdir()))


def test_only_files_about_the_subject_alone_are_listed_for_fix(package):
    own = {Path(row["path"]).name for row in rows_of(package.for_officer / "files.csv")}
    rows = rows_of(package.for_officer / "shared.csv")
    shared = {Path(row["file"]).name: row["to_erase"] for row in rows}
    assert own == {"middle_name.txt", "timesheet.csv"}
    assert shared.keys() == names(package.files) - own
    assert (shared["payroll.csv"], shared["unnamed.txt"]) == (EDIT, EDIT)
    assert shared["launch.txt"] == KEEP
    assert (shared["team.csv"], shared["Marijke Veldkamp contract.docx"]) == (IDENTIFY, READ)


@pytest.mark.skipif(sys.platform == "win32", reason="modes mean nothing there")
def test_only_its_owner_can_read_a_package(package):
    made = list(package.for_subject.parent.rglob("*"))
    assert made
    assert not any(each.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO) for each in made)


def test_a_lone_given_name_is_a_weaker_match(index):
    [file] = (each for each in index.find(NAME).weaker if each.path.endswith("lone.txt"))
    assert file.places[0].match == "given name"


def test_a_staff_list_finds_a_person_by_what_was_not_asked_for(index, folder):
    assert "logins.log" not in names(index.find(NAME).matches)
    assert "logins.log" in names(index.find(NAME, staff=folder / "staff.csv").matches)


def test_namesakes_are_kept_apart_until_the_officer_confirms_a_file(index, folder, tmp_path):
    staff = folder / "staff.csv"
    assert index.find("Jan Novák", staff=staff).matches == []
    with pytest.raises(UsageError, match="2 people on the staff list"):
        index.request("Jan Novák", tmp_path / "out", staff=staff)
    found = index.find(["Jan Novák", "jnovak1"], staff=staff)
    assert (names(found.matches), names(found.weaker)) == (
        {"jan_1.txt"},
        {"jan_2.txt", "jan_either.txt"},
    )
    either = folder / "drive/jan_either.txt"
    package = index.request("jnovak1", tmp_path / "out", staff=staff, confirmed=either)
    text = "".join(map(extracted, package.for_subject.iterdir()))
    assert [each in text for each in ("31,000", "diabetes", "62,000")] == [True, True, False]


def test_a_namesake_with_another_number_is_withheld_without_a_staff_list(index, tmp_path):
    package = index.request(["Jan Novák", "E-5001"], tmp_path / "out")
    assert names(each for each in package.files if each.copy) == {"jan_1.txt", "jan_either.txt"}
    assert "jan_2.txt" in names(package.to_check)


def test_the_subjects_own_short_number_is_not_taken_for_a_namesakes(index, tmp_path):
    package = index.request(["Petr Bureš", "50017"], tmp_path / "out")
    assert "28450" in extracted(copy_of(package, "numbered.csv"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("excel.csv", as_csv(STAFF, ";").encode("cp1252")),
        ("unicode.txt", as_csv(STAFF, "\t").encode("utf-16")),
        ("titled.xlsx", xlsx_file({"Staff": [["Staff on 1 May"], [], *STAFF]})),
        ("export.json", json.dumps([dict(zip(STAFF[0], row, strict=True)) for row in STAFF[1:]])),
        ("twice.csv", as_csv([*STAFF, STAFF[1]])),
        (
            "directory.csv",
            "#TYPE ADUser\nDisplayName,SamAccountName,mail,EmployeeID\n"
            f'"Veldkamp, Marijke",FIRM\\{LOGIN},{MAIL},{NUMBER}\n'
            "Ada Quill,aq1,aq@firm.example,E-1\n",
        ),
        (
            "czech.csv",
            f"Osobní číslo;Jméno;Příjmení;Login;E-mail\n{NUMBER};Marijke;Veldkamp;{LOGIN};{MAIL}\n",
        ),
        (
            "people.ldif",
            f"dn: uid={LOGIN},dc=firm\nuid: {LOGIN}\ncn: {NAME}\nmail: {MAIL}\n"
            f"employeeNumber: {NUMBER}\n\ndn: uid=aq1,dc=firm\nuid: aq1\ncn: Ada Quill\n",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_staff_list_is_read_however_it_was_saved(tmp_path, name, content):
    write(tmp_path, {name: content})
    for asked in (NAME, NUMBER, MAIL.upper()):
        subject = person_of(asked, tmp_path / name).as_subject()
        assert {each.lower() for each in subject.values} == {NUMBER.lower(), LOGIN, MAIL}
        assert subject.name_words == {"marijke", "veldkamp"}


def test_a_customer_with_an_employees_name_gets_none_of_her_identifiers(folder):
    assert person_of([NAME, "E-9999"], folder / "staff.csv").values == (NAME, "E-9999")


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ("Marijke", {}, "full name"),
        (MAIL, {}, "full name"),
        ([NAME, "E-1200"], {"staff": "staff.csv"}, "different people"),
        (NAME, {"staff": "missing.csv"}, "cannot read the staff list"),
        (NAME, {"staff": "drive/lone.txt"}, "no column of names"),
        (NAME, {"confirmed": "drive/someone_else.txt"}, "was not found in it"),
        (NAME, {"out": "drive/answer"}, "inside the scanned folder"),
        (NAME, {"out": "drive"}, "not an empty folder"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_written(
    index, folder, values, options, message
):
    paths = {name: folder / path for name, path in ({"out": "refused"} | options).items()}
    with pytest.raises(UsageError, match=message):
        index.request(values, **paths)
    assert not (folder / "refused").exists()
