"""Makes stand-ins for numbers, with the layout of the original and a valid checksum."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import islice
from random import Random
from string import digits

from stdnum import iban, luhn
from stdnum.cz import bankaccount as czech_account

from matchers.declarations.identifiers.belgium import is_national_number
from matchers.declarations.identifiers.britain import is_national_insurance_number, is_nhs_number
from matchers.declarations.identifiers.companies import is_vat_number
from matchers.declarations.identifiers.czechia import is_birth_number
from matchers.declarations.identifiers.netherlands import is_bsn
from matchers.declarations.identifiers.others import SCHEMES
from matchers.declarations.identifiers.sweden import is_personnummer
from matchers.declarations.identifiers.united_states import is_ssn
from scanner.canonical_forms import canonical
from scanner.redaction.pseudonyms.keyed_random import in_layout_of, scrambled

MOST_ATTEMPTS = 100_000
Rule = Callable[[str], object]
USUAL_IDS: dict[str, tuple[Rule, tuple[int, ...]]] = {  # each with its lengths
    "cz_birth_number": (is_birth_number, (9, 10)),
    "se_personnummer": (is_personnummer, (10,)),
    "nl_bsn": (is_bsn, (8, 9)),
    "be_national_number": (is_national_number, (11,)),
    "gb_nino": (is_national_insurance_number, (9,)),
    "gb_nhs": (is_nhs_number, (10,)),
    "us_ssn": (is_ssn, (9,)),
}
ID_RULES: dict[str, Rule] = {scheme.kind: scheme.is_valid for scheme in SCHEMES} | {
    kind: rule for kind, (rule, _) in USUAL_IDS.items()
}
OTHER_RULES: dict[str, Rule] = {"CARD": luhn.is_valid, "COMPANY_ID": is_vat_number}
# These open with the date of birth. The digit at the index is odd for a man.
GENDER_DIGITS = {"cz_birth_number": None, "se_personnummer": 8, "be_national_number": 8}
# What opens a number and tells only its country, network or issuer.
KEPT_OPENING = {"PHONE": 1, "CARD": 4, "COMPANY_ID": 2}
IBAN_OPENING = 8  # the country, the check digits and the bank


def number_stand_in(label: str, kind: str, value: str, rng: Random, shift: timedelta) -> str:
    number = canonical(label, value).upper()
    if label == "IBAN" and iban.is_valid(number, check_country=False):
        return in_layout_of(_iban(number, rng), value)
    if label == "BANK_ACCOUNT" and czech_account.is_valid(value):
        start, end = value.find("-") + 1, value.index("/")
        bank = value[end:]
        account = _drawn(
            value[:start], value[start:end], rng, lambda new: czech_account.is_valid(new + bank)
        )
        return account + bank
    if label == "NATIONAL_ID":
        return in_layout_of(_national_id(kind, number, rng, shift), value)
    kept = KEPT_OPENING.get(label, 0) if len(number) > 6 else 0
    rule = OTHER_RULES.get(label, bool)
    return in_layout_of(
        _drawn(number[:kept], number[kept:], rng, rule if rule(number) else bool), value
    )


def _drawn(opening: str, rest: str, rng: Random, is_valid: Rule) -> str:
    original = opening + rest
    for number in islice(_candidates(opening, rest, rng), MOST_ATTEMPTS):
        gains_zero = number.startswith("0") and not original.startswith("0")
        if not rest or (number != original and not gains_zero and is_valid(number)):
            break
    return number


def _candidates(opening: str, rest: str, rng: Random) -> Iterator[str]:
    """Yield random numbers, trying each last digit in turn, since that is mostly the check."""
    while True:
        yield (number := opening + scrambled(rest, rng).upper())
        others = digits.replace(number[-1], "") if rest[-1].isdigit() else ""
        yield from (number[:-1] + digit for digit in others)


def _iban(number: str, rng: Random) -> str:
    def checked(new: str) -> str:
        return new[:2] + iban.calc_check_digits(new) + new[4:]

    def is_valid(new: str) -> bool:
        if new.startswith("CZ"):  # the account inside has a checksum of its own
            return bool(czech_account.is_valid(f"{new[8:14]}-{new[14:]}/0100"))
        return bool(iban.is_valid(checked(new)))

    rest = number[IBAN_OPENING:].lstrip("0").rjust(6, "0")
    return checked(_drawn(number[: -len(rest)], rest, rng, is_valid))


def _national_id(kind: str, number: str, rng: Random, shift: timedelta) -> str:
    """Draw an ID. If its kind is not known, it passes every rule that the original passes."""
    fitting = [each for each, (_, lengths) in USUAL_IDS.items() if len(number) in lengths]
    kinds = [
        each
        for each in ([kind] if kind in ID_RULES else fitting)
        if _passes(ID_RULES[each], number)
    ]
    dated = [each for each in kinds if each in GENDER_DIGITS and len(number) >= 10]
    opening = _shifted_birth(number, shift) if dated else ""
    index = GENDER_DIGITS[dated[0]] if dated else None

    def is_valid(new: str) -> bool:
        has_gender = index is None or int(new[index]) % 2 == int(number[index]) % 2
        return has_gender and all(_passes(ID_RULES[each], new) for each in kinds)

    return _drawn(opening, number[len(opening) :], rng, is_valid)


def _passes(rule: Rule, number: str) -> bool:
    try:
        return bool(rule(number))
    except (ValueError, IndexError):  # a rule counts on the form of its own kind
        return False


def _shifted_birth(number: str, shift: timedelta) -> str:
    """Move an ID's birth date, keeping what is added to its month or day, as for Czech women.

    >>> _shifted_birth("8551031234", timedelta(-7))
    '846227'
    """
    year, month, day = (int(number[start : start + 2]) for start in (0, 2, 4))
    plain_month, plain_day = month % 50 % 20, day % 60
    try:
        born = date(2000 + year, plain_month, plain_day) + shift
    except ValueError:
        return f"{year:02}0101"
    return f"{born:%y}{born.month + month - plain_month:02}{born.day + day - plain_day:02}"
