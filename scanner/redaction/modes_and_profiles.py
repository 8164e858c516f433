"""Defines the modes, which say how a value is replaced, and the profiles, which say which are."""

from collections.abc import Collection
from enum import StrEnum

from matchers.labels import DIRECT_IDENTIFIERS


class Mode(StrEnum):
    """Says what is written in the place of a value."""

    TAG = "tag"  # <PERSON-1>
    MASK = "mask"  # *****
    PSEUDONYM = "pseudonym"  # a realistic stand-in, as a tagger's corpus needs
    LABEL = "label"  # PERSON, as a language model's corpus needs


DEFAULT = frozenset({*DIRECT_IDENTIFIERS, "IP", "date_of_birth", "sole_trader"})
HR = DEFAULT | {
    "GENDER", "TITLE", "JOB_TITLE", "ORG", "LOCATION", "DATE", "NUMBER", "URL", "COMPANY_ID",
}  # fmt: skip
CLINICAL = HR | {"AGE", "TIME"}  # a care unit is an ORG, and a patient number a CODE
PROFILES = {"default": DEFAULT, "hr": HR, "clinical": CLINICAL}


def is_removed(label: str, kind: str, removed: Collection[str]) -> bool:
    return label in removed or kind in removed
