"""What is removed: labels and kinds, by profile."""

from collections.abc import Collection

from matchers.labels import DIRECT_IDENTIFIERS

DEFAULT = frozenset({*DIRECT_IDENTIFIERS, "IP", "date_of_birth", "sole_trader"})
HR = DEFAULT | {
    "GENDER", "TITLE", "JOB_TITLE", "ORG", "LOCATION", "DATE", "NUMBER", "URL", "COMPANY_ID",
}  # fmt: skip
CLINICAL = HR | {"AGE", "TIME"}  # a care unit is an ORG, and a patient number a CODE
PROFILES = {"default": DEFAULT, "hr": HR, "clinical": CLINICAL}


def is_removed(label: str, kind: str, removed: Collection[str]) -> bool:
    return label in removed or kind in removed
