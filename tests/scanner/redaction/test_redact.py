import codecs
import io
import os
import re
import sqlite3
import sys
import zipfile
from contextlib import closing
from email import message_from_bytes, policy
from email.message import EmailMessage

import pypdfium2 as pdfium
import pytest
from fpdf import FPDF

from scanner import UsageError, redact
from scanner.redaction import file
from scanner.settings import Allowed

LETTER = "Dear Sarah Whitlock,\r\n\r\nYour IBAN is NL91 ABNA 0417 1643 00.\r\n"
CLEANED = "Dear <PERSON-1>,\r\n\r\nYour IBAN is <IBAN-1>.\r\n"


def written(out):
    return sorted(path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())


def test_text_keeps_its_encoding_and_line_ends(run):
    czech = "Nájemce Jiří Hájek žádá o příspěvek, protože přišel o práci.\n"
    encoded = {
        "a.txt": (LETTER, CLEANED, str.encode),
        "b.txt": (LETTER, CLEANED, lambda text: text.encode("utf-8-sig")),
        "c.txt": (LETTER, CLEANED, lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")),
        "d.txt": (czech, czech.replace("Jiří Hájek", "<PERSON-1>"), lambda t: t.encode("cp1250")),
        "e.txt": ("", "", str.encode),
    }
    outcomes = run({name: encode(text) for name, (text, _, encode) in encoded.items()})
    for name, (_, cleaned, encode) in encoded.items():
        assert outcomes[name].copy.read_bytes() == encode(cleaned)


@pytest.mark.parametrize(
    "code", ["2023/4471902/B", "QX7L2P", "004417", "KP17 XRD", "12 C 184/2023"]
)
def test_a_likely_code_goes_only_where_there_is_a_person(run, code):
    note = f"The matter of {code} is closed.\n"
    outcomes = run({"a.txt": f"Dear Sarah Whitlock,\n{note}", "b.txt": note})
    assert outcomes["a.txt"].copy.read_text().endswith("The matter of <CODE-1> is closed.\n")
    assert code in outcomes["b.txt"].copy.read_text()


def test_figures_are_no_codes(run):
    prose = (
        "We sold 250000 units of 1500mg for EUR 48213 or 184200.55 in all, under act 361/2000.\n"
    )
    outcomes = run(
        {
            "a.txt": f"Dear Sarah Whitlock,\n{prose}",
            "b.csv": "name,total\nAnn Lee,48213\nJohn Smith,51127\n",
        }
    )
    assert outcomes["a.txt"].copy.read_text().endswith(prose)
    assert outcomes["b.csv"].copy.read_text().endswith(",48213\n<PERSON-2>,51127\n")


def test_a_value_cut_by_the_end_of_a_block_goes_whole(run):
    text = LETTER + "and " * 3_998 + "NL91 ABNA 0417 1643 00 again"
    copy = run({"a.txt": text})["a.txt"].copy
    assert copy.read_bytes().decode() == CLEANED + "and " * 3_998 + "<IBAN-1> again"


def test_csv_keeps_its_separator_and_quotes(run):
    table = 'sep=;\r\nname;"note";pay\r\n{};"said ""hi""\nto {}"; 1,5\r\n"{}";;"2"'
    copy = run({"a.csv": table.format("Sarah Whitlock", "Tom Ashby", "Ashby, Tom")})["a.csv"].copy
    assert copy.read_bytes().decode() == table.format("<PERSON-1>", "<PERSON-2>", "<PERSON-2>")


def test_mail_is_cleaned_throughout(run):
    mail = EmailMessage()
    mail["From"] = '"Hájek, Jiří" <jiri.hajek@firma.test>'
    mail["To"] = "Sarah Whitlock <sw@firm.test>, tom.ashby@firm.test"
    mail["Subject"] = "Přihláška: Jiří Hájek"
    mail["Received"] = "from whitlock-laptop"
    mail.set_content(LETTER, cte="base64")
    mail.add_alternative(
        '<p style="color:red" title="Whitlock">Dear Sarah <b>Whit</b>lock,</p><!-- Ashby -->'
        '<a href="mailto:sw%40firm.test">Write</a> to Mr Oliver Pemberton<img src="cid:ashby">',
        subtype="html",
    )
    mail.add_attachment("name,pay\nTom Ashby,100\n", subtype="csv", filename="Ashby.csv")
    mail.add_attachment(b"%PDF-1.4 Ashby", "application", "pdf", filename="Whitlock.pdf")
    outcome = run({"a.eml": mail.as_bytes()})["a.eml"]
    copy = message_from_bytes(outcome.copy.read_bytes(), policy=policy.default)
    parts = [part.get_content() for part in copy.walk() if not part.is_multipart()]
    everything = f"{[part.items() for part in copy.walk()]} {parts}".lower()
    for original in ("whit", "sarah", "ashby", "hájek", "hajek", "sw@", "sw%", "pemberton", "0417"):
        assert original not in everything
    assert copy["Subject"].startswith("Přihláška: <PERSON-")
    assert len(copy["From"].addresses) == 1
    assert len(copy["To"].addresses) == 2
    assert '<p style="color:red">Dear &lt;PERSON-' in parts[1]
    assert [part.get_filename()[:7] for part in copy.iter_attachments()] == ["PERSON-"]
    assert len(outcome.left_out) == 2
    assert "Whitlock" not in str(outcome)


@pytest.mark.parametrize("size", ["A4", "A3"])
def test_a_pdf_of_few_words_is_copied_whole_without_ocr(run, size):
    pdf = FPDF(format=size)  # its pages inherit their size
    pdf.add_page()
    pdf.set_font("Helvetica")
    pdf.cell(text="Dear Sarah Whitlock, thank you.", link="mailto:sw@firm.test")
    pdf.text_annotation(20, 40, "Seen")
    pdf.add_page()
    copy = pdfium.PdfDocument(run({"a.pdf": bytes(pdf.output())})["a.pdf"].copy.read_bytes())
    assert copy[0].get_size() == pytest.approx((pdf.w_pt, pdf.h_pt), abs=0.1)
    text = copy[0].get_textpage().get_text_range()
    assert text.split() == ["Dear", "<PERSON-1>,", "thank", "you."]


def test_other_formats_come_out_as_text(run):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("whitlock.txt", LETTER)
        members.writestr("broken.pdf", "%PDF-1.4")
    outcome = run({"a.zip": archive.getvalue()})["a.zip"]
    assert outcome.copy.name == "a.zip.txt"
    assert outcome.copy.read_bytes().decode() == "\n== <PERSON-1>.txt ==\n" + CLEANED
    assert len(outcome.left_out) == 1


def test_a_corpus_has_bare_labels(run):
    copy = run({"a.csv": "name,pay\nTom Ashby,100\n"}, mode="label", as_text=True)["a.csv"].copy
    assert copy.read_text() == "name\tpay\nPERSON\t100\n"


def test_names_in_paths_go_and_nothing_is_overwritten(run, out):
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    files = {
        "notes.txt": "nothing",
        "Qwertle/a.txt": "Dear Mr Adam Qwertle, thank you.",
        "Qwertle/b.txt": "nothing",
        "cv/sarah_whitlock.txt": "nothing",
        "cv/TomAshby.txt": "nothing",
    }
    run(files)
    assert written(out) == [
        *("PERSON-1/a.txt", "PERSON-1/b.txt", "cv/PERSON-1 (2).txt", "cv/PERSON-1.txt"),
        *("notes (2).txt", "notes.txt"),
    ]
    assert (out / "notes.txt").read_text() == "mine"
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in [out / "cv", *out.glob("cv/*")]} == {0}


def test_an_everyday_word_in_a_path_stays_unless_it_is_a_name(run):
    words = ["spring_launch", "summer-sales", "grant_report", "winter_2021", "zima_ceník"]
    words += ["job_advert", "wage_table", "lonen_2021"]
    names = ["rose_ashworth", "rose_hill", "mr_baker", "cv_rose", "peter_notes", "novak_smlouva"]
    names += ["will_price", "jwhitlock"]
    files = {f"{stem}.txt": "It opens in spring." for stem in words + names}
    outcomes = run(files | {"grant_letter.txt": "Dear Mr Oliver Grant, thank you."})
    for stem in words:
        assert outcomes[f"{stem}.txt"].copy.stem == stem
        assert outcomes[f"{stem}.txt"].copy.read_text() == "It opens in spring."
    for stem in [*names, "grant_letter"]:
        copy = outcomes[f"{stem}.txt"].copy
        assert not re.search("rose|ashworth|hill|baker|peter|novak|grant|price|whitlock", copy.name)


def test_an_output_inside_an_input_is_refused(drive, tmp_path, settings):
    (tmp_path / "link").symlink_to(drive)
    for out in (drive, drive / "new/copies", tmp_path / "link/copies"):
        with pytest.raises(UsageError, match="must not be inside"):
            redact([drive], out, settings)
    assert not list(drive.iterdir())


def test_the_allow_list_hides_nothing(run, settings):
    allowing = settings.model_copy(update={"allow": Allowed(words=("NL91ABNA0417164300",))})
    assert run({"a.txt": LETTER}, allowing)["a.txt"].copy.read_bytes().decode() == CLEANED


def test_profiles_add_labels_and_leave_other_numbers(run):
    note = "Mrs Sarah Whitlock, aged 45, came on 3 May 2021 at 10:30. She takes 5 mg."
    copy = run({"a.txt": note}, profile="clinical")["a.txt"].copy
    assert copy.read_text() == (
        "<GENDER-1> <PERSON-1>, aged <AGE-1>, came on <DATE-1> at <TIME-1>. <GENDER-2> takes 5 mg."
    )


def test_a_birth_date_goes_in_any_form_and_other_dates_stay(run):
    note = "Date of birth: 9 March 1984.\n\nThe form of 2 May 2021 gives 1984-03-09."
    copy = run({"form_19840309.txt": note})["form_19840309.txt"].copy
    assert "1984" not in copy.name + copy.read_text()
    assert "2 May 2021" in copy.read_text()


DIARY = "".join(f"Seen on {year}-{month:02}-{day:02}.\n" for year in (2019, 2020, 2021)
                for month in range(1, 13) for day in range(1, 29))  # fmt: skip


def test_a_date_shifted_onto_another_is_no_leak(run):
    copy = run({"a.txt": DIARY}, mode="pseudonym", profile="hr")["a.txt"].copy
    pairs = list(zip(DIARY.splitlines(), copy.read_text().splitlines(), strict=True))
    assert all(old > new for old, new in pairs)


@pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the patch")
class TestWithAFaultyWriter:
    @pytest.mark.parametrize(("mode", "text"), [("tag", LETTER), ("pseudonym", DIARY)], ids=len)
    def test_a_copy_that_holds_an_original_is_withheld(self, run, out, monkeypatch, mode, text):
        def rewrite(original, name, copy, *rest, real=file.rewrite):
            rewritten = real(original, name, copy, *rest)
            copy.write(text.splitlines()[0].encode())
            return rewritten

        monkeypatch.setattr(file, "rewrite", rewrite)
        outcome = run({"a.txt": text}, mode=mode, profile="hr")["a.txt"]
        assert (outcome.status, outcome.copy) == ("withheld", None)
        assert "Whitlock" not in outcome.reason
        assert not list(out.iterdir())

    def test_a_crash_costs_one_file(self, run, out, monkeypatch):
        def rewrite(original, name, *rest, real=file.rewrite):
            return os._exit(1) if name == "a.txt" else real(original, name, *rest)

        monkeypatch.setattr(file, "rewrite", rewrite)
        assert run({"a.txt": LETTER, "b.txt": LETTER})["a.txt"].reason == "the reader crashed"
        assert written(out) == ["b.txt"]


def test_the_command_lists_unread_files(drivesift, drive, out):
    (drive / "a.txt").write_text(LETTER)
    (drive / "b.pdf").write_text("%PDF-1.4 Sarah Whitlock")
    done = drivesift("redact", drive, "--out", out, "--mode", "pseudonym", "--fail-on", "unread")
    assert done.returncode == 1
    assert "b.pdf: no copy, failed: the content is damaged" in done.stdout
    assert written(out) == ["a.txt"]
    assert "Whitlock" not in done.stdout + done.stderr + (out / "a.txt").read_text()


@pytest.mark.parametrize("as_text", [False, True])
def test_a_databases_rows_in_its_write_ahead_log_are_copied(run, drive, as_text):
    with closing(sqlite3.connect(drive / "staff.db", isolation_level=None)) as database:
        database.executescript(
            "CREATE TABLE staff (name, town); INSERT INTO staff VALUES ('Tom Ashby', 'Leeds');"
            "PRAGMA journal_mode = WAL; INSERT INTO staff VALUES ('Sarah Whitlock', 'York');"
        )
        assert b"York" not in (drive / "staff.db").read_bytes()
        outcomes = run({}, as_text=as_text)
    assert "<PERSON-1>\tLeeds\n<PERSON-2>\tYork\n" in outcomes["staff.db"].copy.read_text()
    assert not any(each.copy for name, each in outcomes.items() if name != "staff.db")


def test_a_file_in_an_unknown_language_is_copied_only_on_request(drivesift, drive, out):
    (drive / "a.txt").write_text(LETTER)
    (drive / "b.txt").write_text(
        "Työntekijä on ollut sairauslomalla maaliskuusta lähtien, ja hänen palkkansa maksetaan"
        " edelleen samalle tilille kuin aikaisemminkin: NL91 ABNA 0417 1643 00.\n",
        "utf-8",
    )
    done = drivesift("redact", drive, "--out", out, "--no-ocr")
    assert (done.returncode, written(out)) == (3, ["a.txt"])
    assert re.search("b.txt: no copy, withheld: mostly in a language.*--any-language", done.stdout)
    done = drivesift("redact", drive / "b.txt", "--out", out, "--no-ocr", "--any-language")
    assert done.returncode == 0
    assert "caution: mostly in a language" in done.stdout
    assert "<IBAN-1>" in (out / "b.txt").read_text("utf-8")
