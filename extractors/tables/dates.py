"""A spreadsheet's dates, written as their cell's format says."""

import re
from datetime import date, datetime, time

_LITERAL = r'"[^"]*"|[\\_*].|\[[^\]]*\]'
_TOKEN = re.compile(rf"{_LITERAL}|am/pm|d+|m+|y+|h+|s+(?:\.0+)?", re.IGNORECASE)
_FROM_SYSTEM = re.compile(r"\[\$-(?:f800|x-sysdate)\]", re.IGNORECASE)
_WORDY = ("ddd", "mmm")


def is_date_format(number_format: str) -> bool:
    """
    >>> is_date_format("d.m.yyyy"), is_date_format('0 "days"'), is_date_format("General")
    (True, False, False)
    """
    return any(code[0] in "dmyhs" for code in _codes(number_format))


def date_pattern(number_format: str) -> str | None:
    """Only that of a whole date in digits.

    Month names depend on the reader's language, and a part of a date would leave the rest unread.

    >>> date_pattern("d.m.yyyy;@"), date_pattern("d mmmm yyyy"), date_pattern("mm/yyyy")
    ('d.m.yyyy', None, None)
    """
    pattern = number_format.partition(";")[0]
    codes = _codes(pattern)
    if _FROM_SYSTEM.search(pattern) or any(code.startswith(_WORDY) for code in codes):
        return None
    return pattern if {code[0] for code in codes} >= set("dmy") else None


def date_text(value: date, pattern: str | None) -> str:
    r"""
    >>> date_text(datetime(1984, 3, 9, 14, 5), r"m\/d\/yy h:mm AM/PM")
    '3/9/84 2:05 PM'
    """
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if not pattern:
        return str(moment.date() if moment.time() == time() else moment.replace(microsecond=0))
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}

    def shown(token: re.Match[str]) -> str:
        code = token[0].lower().partition(".")[0]
        if code[0] in numbers:
            number = numbers[code[0]]
            numbers["m"] = moment.minute if code[0] == "h" else moment.month  # "m" is both
            return f"{number:0{len(code)}}"
        if code[0] == "y":
            return str(moment.year) if len(code) > 2 else f"{moment.year % 100:02}"
        if code == "am/pm":
            return "AM" if moment.hour < 12 else "PM"
        return {'"': token[0][1:-1], "\\": token[0][1:], "[": ""}.get(code[0], " ")

    return _TOKEN.sub(shown, pattern).strip()


def _codes(number_format: str) -> list[str]:
    return [token.lower() for token in _TOKEN.findall(number_format) if token[0].isalpha()]
