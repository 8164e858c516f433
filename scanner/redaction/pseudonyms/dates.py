"""Moves dates, all by the same number of days, and writes each as it was written."""

import re
from contextlib import suppress
from datetime import date, timedelta

from dbs.lexicons import LANGUAGES, Language, fold
from dbs.lexicons.local import local
from scanner.keys import Key
from scanner.redaction.pseudonyms.keyed_random import keyed_random
from scanner.redaction.tokenising import in_case_of

# Whole weeks keep the weekdays. Between one year and two, neither year nor month stays the same.
WEEKS_BACK = range(57, 100)
LEAP_YEAR, MID_YEAR, MID_MONTH = 2000, 7, 15
PACKED = re.compile(r"(?P<year>(?:\d\d)?\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)")
FIELD = re.compile(r"(\d+)(?:st|nd|rd|th|ste|de|e)?(?![^\W\d])|([^\W\d_]+)")
MONTH_FIRST = re.compile(r"(0?[1-9]|1[0-2])/(1[3-9]|[23]\d)/")

Fields = dict[str, tuple[int, int]]  # where the year, month and day stand


def shift_of(key: Key) -> timedelta:
    return timedelta(weeks=-keyed_random(key, "dates").choice(WEEKS_BACK))


def shifted(value: str, shift: timedelta, language: Language, month_first: bool) -> str | None:
    """Return a date moved by `shift`, or None if the value cannot be read as one date.

    >>> week, (czech, english, *_) = timedelta(-7), LANGUAGES
    >>> shifted("3. března 1984", week, czech, False), shifted("01/03/84", week, english, True)
    ('25. února 1984', '12/27/83')
    """
    try:
        fields = _fields(value, language, month_first) or {}
        written = {name: value[start:end] for name, (start, end) in fields.items()}
        moved = _date(written, language) + shift
    except (ValueError, OverflowError):
        return None
    forms = _month_forms(written.get("month", ""), language)
    is_padded = not forms and all(len(each) > 1 for each in written.values())
    new = {
        "year": str(moved.year)[-len(written.get("year", "")) :],
        "month": in_case_of(written["month"], forms[moved.month - 1])
        if forms
        else f"{moved.month:0{1 + is_padded}}",
        "day": f"{moved.day:0{1 + (is_padded or written.get('day', '').startswith('0'))}}",
    }
    for name, (start, end) in sorted(fields.items(), key=lambda field: field[1], reverse=True):
        value = value[:start] + new[name] + value[end:]
    return value


def days_meant(value: str) -> set[date]:
    """Return the days that a full date may be, in any language and order of day and month.

    >>> days_meant("9 March 1984") == days_meant("1984-03-09") < days_meant("03/09/1984")
    True
    """
    days = set()
    for month_first in (False, True):
        fields = _fields(value, LANGUAGES[0], month_first) or {}
        with suppress(ValueError, OverflowError):
            written = {name: value[slice(*fields[name])] for name in fields}
            days |= {_date(written, LANGUAGES[0])} if len(fields) == 3 else set()
    return days


def _date(written: dict[str, str], language: Language) -> date:
    """Build a date. A part that is not written is taken from the middle of the month or year."""
    if not written:
        raise ValueError("no date")
    numbers = {name: int(n[0]) for name in written if (n := re.match(r"\d+", written[name]))}
    if forms := _month_forms(written.get("month", ""), language):
        numbers["month"] = [*map(fold, forms)].index(fold(written["month"])) + 1
    year = numbers.get("year", LEAP_YEAR)
    month, day = numbers.get("month", MID_YEAR), numbers.get("day", MID_MONTH)
    return date(year if year > 99 else LEAP_YEAR + year, month, day)


def _fields(value: str, language: Language, month_first: bool) -> Fields | None:
    if packed := PACKED.fullmatch(value):
        return {name: packed.span(name) for name in packed.groupdict()}
    found = list(FIELD.finditer(value))
    numbers = [each for each in found if each[1]]
    months = [each for each in found if each[2] and _month_forms(each[2], language)]
    years = [each for each in numbers if len(each[1]) == 4]
    if not years and len(numbers) + len(months) == 3:
        years = numbers[-1:]
    rest = [each for each in numbers if each not in years]
    if len(years) > 1 or len(months) > 1 or len(rest) + len(months) > 2:
        return None
    if months:
        order = ["day"]
    elif (years and years[0] is numbers[0]) or (month_first and "/" in value):
        order = ["month", "day"]
    else:
        order = ["day", "month"] if len(rest) == 2 else ["month"]
    named = [*zip(["year"], years, strict=False), *zip(["month"], months, strict=False)]
    return {name: each.span() for name, each in (*named, *zip(order, rest, strict=False))}


def _month_forms(word: str, language: Language) -> list[str]:
    """Return the twelve months in the form that this word has, or nothing if it is no month."""
    rows = (row for each in (language, *LANGUAGES) for row in local(each).months if word.isalpha())
    return next((row.split() for row in rows if fold(word) in fold(row).split()), [])
