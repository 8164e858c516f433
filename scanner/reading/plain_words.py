"""Whether a word alone is too plain to say anything of a person."""

import re

from dbs.lexicons import Standing, fold, shipped
from dbs.lexicons.names import name_standing

HARMLESS_NUMBER = re.compile(r"\d{1,2}|20\d\d")
# How frequent a word must be to be shown, in tenths of Zipf, by its standing as a name.
PLAIN_FREQUENCY = {Standing.UNLISTED: 30, Standing.RARE: 44, Standing.COMMON: 99}


def is_plain(word: str) -> bool:
    if word.isdigit():
        return bool(HARMLESS_NUMBER.fullmatch(word))
    key = fold(word)
    return bool(shipped("frequencies").value(key).max() >= PLAIN_FREQUENCY[name_standing(key)])
