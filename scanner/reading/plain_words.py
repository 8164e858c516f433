"""Whether a word alone is too plain to say anything of a person, or is someone's name."""

import re
from functools import lru_cache

from dbs.lexicons import Standing, fold, shipped

HARMLESS_NUMBER = re.compile(r"\d{1,2}|20\d\d")
# How frequent a word must be to be shown, in tenths of Zipf, by its standing as a name.
PLAIN_FREQUENCY = {Standing.UNLISTED: 30, Standing.RARE: 44, Standing.COMMON: 99}
CACHED_NAMES = 10_000


def is_plain(word: str) -> bool:
    if word.isdigit():
        return bool(HARMLESS_NUMBER.fullmatch(word))
    key = fold(word)
    return bool(shipped("frequencies").value(key).max() >= PLAIN_FREQUENCY[name_standing(key)])


@lru_cache(maxsize=CACHED_NAMES)
def name_standing(key: str) -> Standing:
    return max(shipped("given_names").standing(key), shipped("surnames").standing(key))
