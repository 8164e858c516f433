"""Masks values and the names of members, sheets and headings, so that the index can show them."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from dbs.lexicons import LANGUAGES_FOLDER, fold
from matchers.dictation import in_figures
from matchers.people.words import ALPHANUMERICS
from scanner.canonical_forms import DICTATED

STARS = "***"
DIGITS_SHOWN = {
    "NATIONAL_ID": 2,
    "COMPANY_ID": 2,
    "PHONE": 2,
    "BANK_ACCOUNT": 2,
    "IBAN": 4,
    "CARD": 4,
}
INITIALS_SHOWN = {"PERSON", "ORG", "LOCATION", "ADDRESS", "EMAIL"}

# Runs of digits and of letters, the latter cut where a capital starts a new word.
NAME_PIECES = re.compile(r"\d+|[^\W\d_](?:(?<![a-zß-ÿ])[^\W\d_]|[^\W\d_A-Z])*")
FILE_ENDING = re.compile(
    r"(?i)\.(pdf|(doc|xls|ppt)[xmb]?|[ct]sv|txt|log|md|html?|emlx?|msg|zip|jsonl?|xml|rtf|od[tsp]"
    r"|vsdx|o?xps|dbf|dcm|z?sav|dta|xpt|sas7bdat|mdb|accdb|kdbx"
    r"|hl7|edi|edifact|x12|ldif|ldf|ics|ical|vcs|sie?|se|xaf"
    r"|epub|mbox|pst|vcf|db|sqlite|parquet|7z|rar|tar|t?gz|bz2|xz|png|jpe?g|tiff?|gif|bmp|bin)$"
)
# What the extractors call members that have no name, such as "message 140" and "file at B7".
OUR_NAME = re.compile(
    r"(?P<start>file at )(?P<middle>.*?)"
    r"(?P<end>\b(?:(?:paragraph \d{1,7} under )?heading \d{1,7}"
    r"|(?:line|page|slide|table|row|paragraph) \d{1,8}|[A-Z]{1,3}\d{1,7}))"
    r"|(?:message|attachment|picture|object) \d{1,7}"
)
HARMLESS_NUMBERS = re.compile(r"(20\d\d)?( ?\b\d\d?)?|\d\d? 20\d\d")  # a year, and an ordinal
ADDRESS = re.compile(r"[^\s/]*(?:@|%40|[(\[_]at[)\]_])[^\s/]*")
SEPARATORS = " /._()-"
PIECES_AND_SIGNS = re.compile(rf"{NAME_PIECES.pattern}|.", re.DOTALL)
MASKED_RUN = re.compile(r"\*(?:[ ._()-]*\*)*")
CACHED_NAMES = 1_000
LONGEST_HEADING = 200


def mask(label: str, text: str) -> str:
    """Show enough of a value to tell it from others in a list, but not what it is.

    >>> mask("PERSON", "Jana Dlouhá"), mask("CARD", "4539 1488 0343 6467"), mask("HEALTH", "asthma")
    ('J*** D***', '***6467', '***')
    """
    if label in DIGITS_SHOWN:
        figures = in_figures(text) if label in DICTATED else text
        return STARS + "".join(ALPHANUMERICS.findall(figures))[-DIGITS_SHOWN[label] :]
    if label in INITIALS_SHOWN:
        words = ALPHANUMERICS.findall(text)[:3]
        return " ".join(word[0] + STARS if word[0].isalpha() else STARS for word in words)
    return STARS


@lru_cache(maxsize=CACHED_NAMES)
def mask_name(name: str) -> str:
    """Keep a name's plain office words, a year and an ordinal if it has no more, and its ending.

    >>> mask_name("scans/Eva Dlouhá referral 2021.pdf"), mask_name("list 850101-12.txt")
    ('scans/*** 2021.pdf', 'list ***.txt')
    """
    ending = FILE_ENDING.search(name)
    stem = name[: ending.start()] if ending else name
    if ours := OUR_NAME.fullmatch(stem):
        return f"{ours['start']}{_masked(ours['middle'])}{ours['end']}" if ours["start"] else name
    return _masked(stem) + name[len(stem) :]


@lru_cache(maxsize=CACHED_NAMES)
def mask_heading(words: str) -> str:
    """Keep a heading's plain office words, or nothing if it has none.

    >>> mask_heading("Salary of Eva Dlouhá"), mask_heading("3. Eva's depression")
    ('Salary of ***', '')
    """
    masked = _masked(words) if len(words) <= LONGEST_HEADING else ""
    return masked if any(map(str.isalpha, masked)) else ""


def _masked(text: str) -> str:
    pieces = PIECES_AND_SIGNS.findall(ADDRESS.sub(STARS, normalize("NFC", text)))
    shows_numbers = HARMLESS_NUMBERS.fullmatch(" ".join(filter(str.isdigit, pieces)))

    def is_harmless(piece: str) -> bool:
        if piece.isdigit():
            return bool(shows_numbers)
        return piece in SEPARATORS or fold(piece) in office_words()

    return MASKED_RUN.sub(STARS, "".join(each if is_harmless(each) else "*" for each in pieces))


@cache
def office_words() -> frozenset[str]:
    """Give the folded words of each language's `office_words.txt`."""
    texts = (path.read_text("utf-8") for path in LANGUAGES_FOLDER.glob("*/office_words.txt"))
    lines = (line.partition("#")[0] for text in texts for line in text.splitlines())
    return frozenset(fold(word) for line in lines for word in line.split())
