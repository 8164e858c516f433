"""E-mail addresses, web and IP addresses, and phone numbers."""

import ipaddress
import re
import tomllib
from functools import lru_cache
from pathlib import Path

import phonenumbers

from matchers.checks import Ends, Starts
from matchers.conditions import After, Before, Inside, Is, Keyword, Under
from matchers.declarations.fields import labelled_as
from matchers.declarations.local_forms import LOCAL_PHONES
from matchers.declarations.shorthand import ANNOUNCED_AS_OTHER, by_pattern
from matchers.pattern import Pattern

PHONE_DIGITS = range(7, 16)
TRUNK_DIGITS = range(9, 12)  # with the leading zero
DATE_LIKE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-] ?\d\d?[./-] ?(19|20)\d\d\b")


def is_ip_address(value: str) -> bool:
    """
    >>> is_ip_address("192.0.2.17"), is_ip_address("1.2.3.400"), is_ip_address("Cafe::add")
    (True, False, False)
    """
    try:
        return not ipaddress.ip_address(value).is_unspecified and any(map(str.isdigit, value))
    except ValueError:
        return False


@lru_cache(maxsize=4096)
def is_international_number(value: str) -> bool:
    """Whether it has a country's prefix, and the length of that country's numbers.

    >>> is_international_number("+31 (0)6 1234 5678"), is_international_number("+31 1234")
    (True, False)
    """
    number = re.sub(r"^\(?(\+|00)", "+", value)
    return could_be_dialled(value) and phonenumbers.is_possible_number_string(number, "ZZ")


def could_be_dialled(value: str, digits: range = PHONE_DIGITS) -> bool:
    return sum(map(str.isdigit, value)) in digits and not DATE_LIKE.match(value)


MAILBOX, DOMAIN = r"\b[A-Za-z0-9][\w.%+'-]{0,63}", r"(?:[A-Za-z0-9-]{1,63}\.){1,6}"
COMMON_ENDING = r"(?:com|org|net|edu|gov|eu|uk|cz|sk|nl|be|se|de)\b"
EMAIL = Pattern(
    "email",
    rf"{MAILBOX}@{DOMAIN}[A-Za-z]{{2,24}}\b"
    # With a stray space or a line break in it, only a well-known ending tells it from prose.
    rf"|{MAILBOX}(?: @ ?|@\s| ?[(\[]at[)\]] ?){DOMAIN}{COMMON_ENDING}"
    rf"|{MAILBOX}@{DOMAIN}\s{COMMON_ENDING}",
)
_PROVIDERS = tomllib.loads(Path(__file__).with_name("providers.toml").read_text("utf-8"))
_CONSUMER_DOMAIN = "|".join(
    [rf"{name}\.(?:com?\.)?[a-z]{{2,3}}" for name in _PROVIDERS["in_many_countries"].split()]
    + [re.escape(domain) for domain in _PROVIDERS["domains"].split()]
)
CONSUMER_EMAIL = Pattern(
    "consumer_email", rf"(?i)({MAILBOX}@(?:{_CONSUMER_DOMAIN}))(?:$|[^\w.-]|\.(?:$|\W))"
)
AT_CONSUMER_PROVIDER = Inside(CONSUMER_EMAIL)
URL = Pattern("url", r"""(?i)\b(?:(?:https?|ftp)://|www\.)[^\s<>"']*[\w/]""")
IP = Pattern(
    "ip",
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){2,7}\b",
    is_ip_address,
)

GROUPS = r"(?:(?: ?[./-] ?| )?(?:\(\d{1,4}\)|\d{1,12})){1,7}"
INTERNATIONAL_PHONE = Pattern(
    "international_phone",
    rf"(?:\(\+\d{{1,3}}\)|\+ ?[1-9]\d{{0,2}}|\b00[1-9]\d{{1,2}} ){GROUPS}\b",
    is_international_number,
    greedy=True,
)
DIALLED_DIGITS = Pattern(
    "dialled_digits", rf"(?:\(\d{{2,5}}\)|\b\d){GROUPS}\b", could_be_dialled, greedy=True
)
# Four in ten random numbers are someone's phone, so one without a keyword must be written like one.
WRITTEN_AS_PHONE = Pattern(
    "written_as_phone",
    r"(?:\(0\d{1,4}\) ?|\b0[1-9]\d{0,3}(?: ?- ?| |/))\d{2,8}(?:[ .]\d{2,4}){0,3}\b"
    r"|\b0(?:6\d{8}|7\d{8,9})\b",
    lambda value: could_be_dialled(value, TRUNK_DIGITS),
    greedy=True,
)
AMERICAN_PHONE = Pattern(
    "american_phone", r"(?:\b1[ .-])?(?:\([2-9]\d\d\) ?|\b[2-9]\d\d[.-])[2-9]\d\d[ .-]\d{4}\b"
)
NOT_AN_AMOUNT = ~Ends(Before(Keyword("currency") | Is("€ $ £"))) & ~Starts(After(Is("€ $ £")))

LINKS = (by_pattern("URL", "", URL, most=200), by_pattern("EMAIL", "", EMAIL))
MATCHERS = (
    by_pattern("IP", "", IP, ~(After(Keyword("reference"), 2) | Under("reference"))),
    by_pattern("PHONE", "", INTERNATIONAL_PHONE, valid=NOT_AN_AMOUNT),
    by_pattern("PHONE", "", DIALLED_DIGITS, labelled_as("phone", within=5)),
    by_pattern("PHONE", "", AMERICAN_PHONE, ~ANNOUNCED_AS_OTHER),
    by_pattern("PHONE", "", WRITTEN_AS_PHONE, ~ANNOUNCED_AS_OTHER, NOT_AN_AMOUNT),
    *(
        by_pattern("PHONE", "", form, applies & ~ANNOUNCED_AS_OTHER, NOT_AN_AMOUNT)
        for form, applies in LOCAL_PHONES
    ),
)
