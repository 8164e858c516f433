"""What the names of fields and columns mean, from `fields.toml` here and in each language's folder.

A name is looked up by its letters and digits alone, so `birthDate`, `BIRTH_DATE` and `Birth date`
are one entry.
"""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from dbs.lexicons.folding import fold
from dbs.lexicons.language import LANGUAGES_FOLDER

SHARED_FILE = Path(__file__).with_name("fields.toml")
_SEPARATORS = re.compile(r"[^a-z0-9,]")


@cache
def field_terms() -> dict[str, frozenset[str]]:
    """Give the meanings of each term.

    >>> set(field_terms()["dob"])
    {'birth_date'}
    """
    terms: defaultdict[str, set[str]] = defaultdict(set)
    for path in [SHARED_FILE, *LANGUAGES_FOLDER.glob("*/fields.toml")]:
        for meaning, listed in tomllib.loads(path.read_text("utf-8")).items():
            for term in filter(None, _SEPARATORS.sub("", fold(listed)).split(",")):
                terms[term].add(meaning)
    return {term: frozenset(meanings) for term, meanings in terms.items()}


@cache
def field_meanings() -> frozenset[str]:
    """Give all the meanings that a term may have. The shared file has each of them."""
    return frozenset(tomllib.loads(SHARED_FILE.read_text("utf-8")))
