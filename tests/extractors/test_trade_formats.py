"""HL7, X12, EDIFACT, LDIF, iCalendar and SIE: each value under its name, in its party's group."""

from base64 import b64encode
from textwrap import wrap

import pytest

from extractors import Status
from tests.extractors.damage import sample_file
from tests.extractors.reading import read
from tests.extractors.samples import edifact, hl7, icalendar, ldif, sie, x12

FORMATS = ["edifact", "hl7", "icalendar", "ldif", "sie", "vcard", "x12"]
PATIENT = "PID|1||4471^^^LC^MR~536228814^^^^SS||Öberg^Åsa||19840309||||||^^^^^937^5550142"
MEMBER = "NM1*IL*1*O'HARA*MAEVE****34*536228814", "N3*18 LARCH AVENUE", "DMG*D8*19840309"


def fields(data, name="export"):
    """Give each value after the names of its two innermost groups and its own."""
    reading = read(data if isinstance(data, bytes) else data.encode(), name)
    assert not reading.gaps
    found = set()
    for block in reading.blocks:
        for field in block.fields:
            groups = [each.name for each in (field.group.parent, field.group) if each and each.name]
            found.add(" > ".join([*groups, f"{field.name}: {block.text[field.start : field.end]}"]))
    return found


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["a.txt", "a.log", "a.csv", "a.eml", "a.xml"])
def test_no_ending_hides_the_format(format, name):
    assert read(sample_file(format, "Åsa"), name).format == format


@pytest.mark.parametrize(
    "text",
    [
        "ISA* is a tax wrapper",
        "MSH| means header",
        "UNA is a name",
        "dn: see below\nto: all",
        "#FORMAT",
        "MSH,,,,4",
    ],
)
def test_prose_is_not_taken_for_records(text):
    assert read(text.encode(), "note").format == "text"


@pytest.mark.parametrize(
    "shape",
    [
        str,
        lambda text: text.replace("\r", "\n"),
        lambda text: text.replace("\r", "\r\n").encode("utf-16"),
        lambda text: f"\v{text}\x1c\r" * 2,
        lambda text: f"FHS|^~\\&\rBHS|^~\\&\r{text}BTS|1\rFTS|1\r",
        lambda text: text.translate(str.maketrans("|^~", "!$%")),
        lambda text: f"09:30 started\n09:31 received {text}\n09:32 stopped\n",
        lambda text: text.replace("|2.5", "|2.5||||||8859/1").encode("latin-1"),
    ],
)
def test_an_hl7_patient_is_read_however_the_message_is_kept(shape):
    assert fields(shape(hl7.message(PATIENT, "ZPX|1|Ask^Maren"))) >= {
        "message > patient > medical record number: 4471",
        "message > patient > social security number: 536228814",
        "patient > name > family name: Öberg",
        "message > patient > date of birth: 1984-03-09",
        "message > patient > home phone: 937 5550142",
        "message > patient > ZPX-2.2: Maren",
    }


def test_an_hl7_observation_may_hold_a_file():
    letter = b64encode(sample_file("pdf", "Discharge letter")).decode()
    reading = read(hl7.message(f"OBX|1|ED|||^AP^PDF^Base64^{letter}").encode(), "a")
    assert reading.place_of("Discharge letter").members == ("file at line 2",)


@pytest.mark.parametrize(
    "shape",
    [
        str,
        lambda text: text.replace("~", "~\r\n"),
        lambda text: text.replace("~", "\n"),
        lambda text: text.translate(str.maketrans("*~>", "\x1d\x1c\x1f")),
        lambda text: text[text.index("ST*") : text.index("GE*")],
        lambda text: x12.interchange("850").replace("*", "|") + text,
        *(
            lambda text, width=width: "\r\n".join(wrap(text, width, drop_whitespace=False))
            for width in (35, 80)
        ),
    ],
)
def test_an_x12_member_is_read_whatever_the_delimiters_and_lines(shape):
    assert fields(shape(x12.interchange("834", "INS*Y", *MEMBER))) >= {
        "member > insured person > family name: O'HARA",
        "member > insured person > social security number: 536228814",
        "member > insured person > street: 18 LARCH AVENUE",
        "member > insured person > date of birth: 1984-03-09",
    }


def test_a_qualifier_names_its_value_and_an_unknown_one_is_kept():
    found = fields(x12.interchange("837", "CLM*7", "HI*ABK>F329", "NM1*Q9*2*LARCH INC"))
    assert found >= {
        "health care claim > claim > diagnosis code: F329",
        "health care claim > party > NM1-1: Q9",
        "health care claim > party > organisation name: LARCH INC",
    }


@pytest.mark.parametrize(
    "shape",
    [
        str,
        lambda text: text.replace("DTM+", "DTM:1:2+"),
        lambda text: text.removeprefix("UNA:+.? '").encode("latin-1"),
        lambda text: "\n".join(text[at : at + 13] for at in range(0, len(text), 13)),
    ],
)
def test_an_edifact_party_holds_its_dates_and_numbers(shape):
    party = "NAD+FL+++O?'HARA:ZOË", "DTM+329:640217", "DOC+P+84129937", "COM+?+46 40 555:TE"
    assert fields(shape(edifact.interchange("PAXLST", *party))) >= {
        "passenger > name > family name: O'HARA",
        "passenger > name > given name: ZOË",
        "passenger list > passenger > date of birth: 1964-02-17",
        "passenger list > passenger > passport number: 84129937",
        "passenger list > passenger > phone: +46 40 555",
    }


def test_edifact_may_declare_its_own_delimiters():
    text = "UNA|^.\\ ~UNH^1^PAYMUL|D~FII^BF^NL44RABO0123456789|Bakker\\^Zn|Ede~UNT^3^1~"
    assert "payment order > beneficiary > account holder: Bakker^Zn Ede" in fields(text)


def test_ldif_is_unfolded_and_decoded():
    password = b64encode('"Tr4ctor-Blue7"'.encode("utf-16-le")).decode()
    text = (
        "# extended LDIF\n\nversion: 1\ndn: uid=jd,\n dc=example\nchangetype: modify\nadd: sn\n"
        f"{ldif.attribute('sn;lang-cs', 'Dlouhá')}-\nhomePostalAddress: Lipová 7$Brno\n"
        f"unicodePwd:: {password}\n\nresult: 0 Success\n"
    )
    assert fields(text) >= {
        "entry > distinguished name: uid=jd,dc=example",
        "entry > family name: Dlouhá",
        "entry > home address: Lipová 7, Brno",
        'entry > password: "Tr4ctor-Blue7"',
        ": result: 0 Success",
    }


def test_an_event_holds_its_attendees():
    text = icalendar.calendar(
        "DTSTART;TZID=Europe/Prague:20240312T090000",
        'ATTENDEE;RSVP=TRUE;CN="Dlouhá, Ja\r\n na":MAILTO:jana@example.org',
        "SUMMARY;ENCODING=QUOTED-PRINTABLE;CHARSET=ISO-8859-2:N=E1v=\r\nrat\\, plan",
    )
    assert fields(text) == {
        "calendar > event > start: 2024-03-12 09:00:00",
        "event > attendee > name: Dlouhá, Jana",
        "event > attendee > email: jana@example.org",
        "calendar > event > summary: Návrat, plan",
    }


@pytest.mark.parametrize("encoding", ["cp437", "cp1252", "utf-8"])
def test_a_ledger_row_names_its_account_and_objects(encoding):
    declarations = '#KONTO 7210 "Löner"', '#OBJEKT 7 "23" "Åsa Öberg"'
    voucher = '#VER A 1 20240325 "Mars \\"24\\""', "{", '\t#TRANS 7210 {7 "23"} 34500.00', "}"
    assert fields(sie.ledger(*declarations, *voucher).encode(encoding)) >= {
        'voucher > text: Mars "24"',
        "voucher > row > Löner: 34500.00",
        "row > employee > name: Åsa Öberg",
    }


@pytest.mark.parametrize(
    "text",
    [
        "\v" + hl7.message("NTE|1||Maeve"),
        x12.interchange("834", *MEMBER).partition("*34*")[0].replace("MAEVE", "Maeve"),
        edifact.interchange("ORDERS", "NAD+BY+++Maeve").partition("'UNT")[0],
        "dn: dc=example\ncn: Maeve\nsn:: RGxvd",
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Maeve",
        sie.ledger('#VER A 1 20240325 "Maeve'),
    ],
)
def test_a_cut_file_gives_what_was_read_and_a_gap(text):
    reading = read(text.encode(), "export")
    assert ": Maeve" in reading.text
    assert reading.unread == [(Status.FAILED, ())]
