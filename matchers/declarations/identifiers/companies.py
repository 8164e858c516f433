"""Firms' register and VAT numbers."""

from pathlib import Path

from stdnum import vatin
from stdnum.be import vat as enterprise_number

from matchers.checks import Contains, Ends, Starts
from matchers.conditions import Before, Keyword, Opens, Shaped
from matchers.declarations.identifiers import czechia, sweden
from matchers.declarations.identifiers.evidence import (
    NEAR_DIGITS,
    NEAR_LONG_NUMBER,
    labelled,
    only_where,
    written_as,
)
from matchers.declarations.identifiers.schemes import labels_of, read_schemes
from matchers.declarations.identifiers.writing import compact, number_pattern
from matchers.declarations.shorthand import announced, announced_by, by_pattern
from matchers.pattern import Pattern

VAT_COUNTRIES = (
    "AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|XI"
)
SHORTEST_VAT_NUMBER = 10  # with its country; Romania has shorter ones, which look like any code
REGISTER_FORMS = (
    r"(?:[A-Za-z]{2})?\d{9} ?[BL] ?\d\d",  # Dutch VAT and payroll tax
    r"(?:SC|NI|OC|SO)\d{6}",  # Companies House
    r"(?:GB ?)?\d{3} \d{4} \d\d",  # British VAT
    r"(?:16)?\d{6} ?[ -] ?\d{4}",  # Swedish
    r"[01]\d{3}[. ]\d{3}[. ]\d{3}",  # Belgian
    r"\d{3} \d\d \d{3}|\d{3} \d{3} \d\d|\d\d(?:[. ]\d\d){3}",  # IČO and KvK
    r"\d\d-\d{7}",  # EIN
    rf"(?:(?:{VAT_COUNTRIES}) ?)?\d{{7,14}}",
)


def is_vat_number(value: str) -> bool:
    """
    >>> is_vat_number("CZ 25123891"), is_vat_number("CZ 25123890")
    (True, False)
    """
    return len(compact(value)) >= SHORTEST_VAT_NUMBER and vatin.is_valid(compact(value))


def is_sole_traders(number: str) -> bool:
    """In Czechia and Sweden a sole trader's business goes by the owner's personal number.

    >>> is_sole_traders("CZ7103192745"), is_sole_traders("CZ25123891")
    (True, False)
    """
    if number.startswith("CZ"):
        return czechia.is_birth_number(number[2:])
    return sweden.is_personnummer(number[2:-2] if number.startswith("SE") else number)


VAT = Pattern(
    "vat_number",
    rf"\b(?:{VAT_COUNTRIES}) ?[A-Z]{{0,2}}\d[0-9A-Z]*(?:[ .-]B?\d[0-9A-Z]*){{0,4}}\b",
    is_vat_number,
    greedy=True,
)
REGISTER = number_pattern("register_number", "|".join(REGISTER_FORMS))
BELGIAN = number_pattern(
    "be_enterprise_number", r"[01]\d{3}\.\d{3}\.\d{3}", enterprise_number.is_valid
)
SOLE_TRADER = number_pattern(
    "sole_trader", r"CZ ?\d{10}|SE ?\d{10}01|(?:19|20)?\d{6}-\d{4}", is_sole_traders
)
_KINDS = (("sole_trader", Contains(Opens(SOLE_TRADER))),)

VAT_NUMBER = by_pattern(
    "COMPANY_ID",
    "vat_number",
    VAT,
    NEAR_DIGITS & Shaped("capitals alphanumeric"),
    ~Starts(announced("reference", within=3)),
    _KINDS,
)
REGISTER_NUMBER = by_pattern(
    "COMPANY_ID",
    "register_number",
    REGISTER,
    NEAR_DIGITS & (labelled("company_id") | written_as(sweden.OF_FIRM) | written_as(BELGIAN)),
    ~Ends(Before(Keyword("currency"))),
    _KINDS,
)

SCHEMES = read_schemes(Path(__file__).with_suffix(".toml"))
_NAMED = NEAR_LONG_NUMBER & announced_by(labels_of("company_id", SCHEMES))
NAMED_NUMBERS = tuple(
    only_where(
        _NAMED, by_pattern("COMPANY_ID", "register_number", each.pattern, announced_by(each.labels))
    )
    for each in SCHEMES
)
