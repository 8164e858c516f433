import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum import iban, luhn
from stdnum.be import nn
from stdnum.cz import bankaccount, rc
from stdnum.gb import nhs
from stdnum.nl import bsn
from stdnum.se import personnummer

from dbs.lexicons import LANGUAGES, inflect
from dbs.lexicons.local import local
from matchers.documents import Span
from matchers.labels import LABELS
from scanner.keys import Key
from scanner.redaction.modes_and_profiles import Mode
from scanner.redaction.text import deidentified

KEY = Key(bytes(32))
CZECH = LANGUAGES[0]
keys = st.binary(min_size=32, max_size=32).map(Key)
quickly = settings(max_examples=10, derandomize=True, deadline=None)


def replaced(label, *values, mode=Mode.PSEUDONYM, key=KEY, language="en"):
    text, spans = "", []
    for value in values:
        spans.append(Span(len(text), len(text) + len(value), label))
        text += f"{value} ;;; "
    new = deidentified(text, spans, mode, key, language, [label])
    return [new.text[start:end] for start, end, _ in new.spans]


def tagged(label, value, rest):
    text = deidentified(f"{value}\t{rest}", [Span(0, len(value), label)], Mode.LABEL).text
    return text.partition("\t")[2]


def test_every_span_moves_with_its_text():
    spans = [Span(0, 8, "PERSON"), Span(18, 22, "LOCATION"), Span(24, 34, "EMAIL")]
    new = deidentified("Eva Lind lives in Lund: el@ab.test", spans, Mode.LABEL)
    assert [new.text[start:end] for start, end, _ in new.spans] == ["PERSON", "Lund", "EMAIL"]


@pytest.mark.parametrize(
    ("language", "mentions", "numbers"),
    [
        ("cs", "Jan Hájek|Jana Hájková|Jana Hájka|Hájkovi|Janě Hájkové|HAJKEM|J. Hájek", "1211211"),
        ("cs", "Petr Vomáčka|Petra Vomáčková|Vomáčkovi|Vomáčkovou|Vomáčky", "12121"),
        ("sv", "Martin Berg|Martina Berg|Martin Bergs|Berg, Martina", "1212"),
        ("nl", "Anneke van der Berg|Piet de Vries|Van der Berg|P. de Vries", "1212"),
        ("en", "Sarah O'Neill|Tom Price|O'Neill's|PRICE, Tom|Sarah", "12121"),
    ],
)
def test_a_person_has_one_number(language, mentions, numbers):
    tags = replaced("PERSON", *mentions.split("|"), mode=Mode.TAG, language=language)
    assert tags == [f"<PERSON-{number}>" for number in numbers]


@pytest.mark.parametrize(
    ("label", "value", "elsewhere", "expected"),
    [
        ("PERSON", "Jan Hájek", "hajek, HÁJKOVI, Hájkův, JanHajek", "PERSON, " * 3 + "PERSON"),
        ("PERSON", "Jan Hájek", "Ha\u0301jek, Há\xadjek", "PERSON, PERSON"),
        ("PERSON", "Jan Hájek", "/u/H%C3%A1jek/", "/u/PERSON/"),
        ("EMAIL", "jh@firma.test", "?to=jh%40firma.test", "?to=EMAIL"),
        ("PERSON", "Will Price", "Price will ask the price", "PERSON will ask the price"),
        ("PERSON", "Sarah Whitlock", "/home/swhitlock2, WHITLOCKS", "/home/PERSON2, PERSON"),
        ("PERSON", "Hall, Sam", "we shall", "we shall"),
        ("PHONE", "+31 20 555 0134", "020-5550134 or 2055501345", "PHONE or 2055501345"),
        ("NATIONAL_ID", "710319/2745", "7103192745", "NATIONAL_ID"),
        ("ADDRESS", "Husova 12, 602 00 Brno", "na Husova 12", "na ADDRESS"),
        ("SECRET", "!@#$%^", "use !@#$%^", "use SECRET"),
        ("SECRET", "1234", "12 34 or 1234", "12 34 or SECRET"),
        ("CODE", "45", "takes 45 mg", "takes 45 mg"),
    ],
)
def test_a_value_goes_wherever_it_recurs(label, value, elsewhere, expected):
    assert tagged(label, value, elsewhere) == expected


@quickly
@given(keys)
def test_gender_case_and_family_are_kept(key):
    mentions = "Jan Hájek", "Janem Hájkem", "Lucie Hájková", "Lucii Hájkovou", "HÁJEK"
    he, with_him, she, her, surname = replaced("PERSON", *mentions, key=key, language="cs")
    assert he.split()[0] in local(CZECH).given_names["m"]
    assert she.split()[0] in local(CZECH).given_names["f"]
    assert she.split()[1] == local(CZECH).womans(he.split()[1])
    assert with_him.split() == [inflect(word, CZECH, "m", "ins") for word in he.split()]
    assert her.split() == [inflect(word, CZECH, "f", "acc") for word in she.split()]
    assert surname == he.split()[1].upper()


@pytest.mark.parametrize(
    ("code", "marked", "gender"),
    [
        ("en", "[Bronwen Ashworth] wrote to Ms [Bronwen Ashworth]", "f"),
        ("en", "[Bronwen Wilson] wrote. Thank you, Mrs. [B. Wilson]", "f"),
        ("en", "[Bronwen] is Miss [Bronwen Ashworth]", "f"),
        ("en", "[Tendaya Ashworth] is Mr [Ashworth]", "m"),
        ("en", "[John Ashworth] came with Mrs [Ashworth]", "m"),
        ("nl", "[Bronwen Smit] is mevrouw mr. [Smit]", "f"),
        ("sv", "[Bronwen Lind] är fru [Lind]", "f"),
        ("cs", "[Bronwen Ashworth] je paní Ing. [Ashworth]", "f"),
    ],
)
def test_an_honorific_decides_a_gender_that_the_lists_do_not_know(code, marked, gender):
    names = enumerate(re.finditer(r"\[.*?]", marked))
    spans = [Span(name.start() - 2 * n, name.end() - 2 * n - 2, "PERSON") for n, name in names]
    new = deidentified(re.sub(r"[\[\]]", "", marked), spans, Mode.PSEUDONYM, KEY, code)
    (language,) = (each for each in LANGUAGES if each.code == code)
    assert new.text.split()[0] in local(language).given_names[gender]


def test_a_stand_in_keeps_the_signs_between_its_words():
    spaced, joined = replaced("PERSON", "Tom Ashby", "tom_ashby")
    assert joined == spaced.lower().replace(" ", "_")


def test_one_key_gives_one_stand_in_in_every_text():
    (alone,) = replaced("PERSON", "Sarah Whitlock")
    assert replaced("PERSON", "Tom Price", "Sarah Whitlock")[1] == alone
    assert replaced("PERSON", "Whitlock") == alone.split()[1:]
    assert replaced("PERSON", "Sarah Whitlock", key=Key(b"1" * 32)) != [alone]


def test_a_stand_in_is_never_a_name_of_the_same_text():
    (first_choice,) = replaced("PERSON", "Sarah Whitlock")
    new = replaced("PERSON", "Sarah Whitlock", first_choice)
    assert not set(" ".join(new).split()) & {"Sarah", "Whitlock", *first_choice.split()}


def test_more_families_than_listed_surnames_stay_apart():
    families = [f"Jan {name}" for name in local(CZECH).surnames]
    new = {name.split()[1] for name in replaced("PERSON", *families, language="cs")}
    assert len(new) > 0.95 * len(families)
    assert new.isdisjoint(local(CZECH).surnames)


@pytest.mark.parametrize(
    ("label", "value", "rule"),
    [
        ("NATIONAL_ID", "710319/2745", rc),
        ("NATIONAL_ID", "19880320-0016", personnummer),
        ("NATIONAL_ID", "111222333", bsn),
        ("NATIONAL_ID", "85.07.30-033.28", nn),
        ("NATIONAL_ID", "943 476 5919", nhs),
        ("IBAN", "NL91 ABNA 0417 1643 00", iban),
        ("IBAN", "CZ65 0800 0000 1920 0014 5399", iban),
        ("BANK_ACCOUNT", "19-2000145399/0800", bankaccount),
        ("CARD", "4539 1488 0343 6467", luhn),
    ],
)
@quickly
@given(key=keys)
def test_numbers_are_new_valid_and_laid_out_alike(label, value, rule, key):
    (new,) = replaced(label, value, key=key)
    assert new != value
    assert re.sub(r"\d", "0", new) == re.sub(r"\d", "0", value)
    assert rule.is_valid(new.replace(" ", ""))


@quickly
@given(keys)
def test_dates_move_together(key):
    forms = {"2021-03-09": "%Y-%m-%d", "14 April 2021": "%d %B %Y", "05/30/2021": "%m/%d/%Y"}
    moved = zip(forms.items(), replaced("DATE", *forms, key=key), strict=True)
    read = datetime.strptime
    (shift,) = {read(new, form) - read(old, form) for (old, form), new in moved}
    assert shift.days < -365


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.text(min_size=1, max_size=12),
    st.sampled_from(LABELS),
    st.sampled_from(Mode),
)
def test_any_text_can_be_a_value(value, label, mode):
    assert len(replaced(label, value, mode=mode, language=None)) == 1
