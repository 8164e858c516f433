"""Masks the names of members and sheets. Only what is known to be harmless is shown."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from dbs.lexicons import LANGUAGES, fold
from scanner.reading.values import STARS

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
    r"(?P<end>\b(?:(?:line|page|slide|table|row) \d{1,8}|[A-Z]{1,3}\d{1,7}))"
    r"|(?:message|attachment|picture|object) \d{1,7}"
)
HARMLESS_NUMBERS = re.compile(r"(20\d\d)?( ?\b\d\d?)?|\d\d? 20\d\d")  # a year, and an ordinal
ADDRESS = re.compile(r"[^\s/]*(?:@|%40|[(\[_]at[)\]_])[^\s/]*")
SEPARATORS = " /._()-"
PIECES_AND_SIGNS = re.compile(rf"{NAME_PIECES.pattern}|.", re.DOTALL)
MASKED_RUN = re.compile(r"\*(?:[ ._()-]*\*)*")
CACHED_NAMES = 1_000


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
    texts = (
        language.folder.joinpath("office_words.txt").read_text("utf-8") for language in LANGUAGES
    )
    lines = (line.partition("#")[0] for text in texts for line in text.splitlines())
    return frozenset(fold(word) for line in lines for word in line.split())
