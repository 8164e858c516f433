"""The labels that the product, its data sets and its benchmarks share."""

DIRECT_IDENTIFIERS = (
    "PERSON", "ADDRESS", "EMAIL", "PHONE", "NATIONAL_ID", "IBAN", "BANK_ACCOUNT", "CARD", "CODE",
    "SECRET",
)  # fmt: skip
LABELS = (
    *DIRECT_IDENTIFIERS, "LOCATION", "ORG", "DATE", "TIME", "AGE", "URL", "IP", "COMPANY_ID",
    "HEALTH", "TITLE", "JOB_TITLE", "GENDER", "MATTER", "NUMBER",
)  # fmt: skip
TAGGED_LABELS = (
    "PERSON", "ADDRESS", "LOCATION", "ORG", "DATE", "TIME", "AGE", "JOB_TITLE", "HEALTH", "MATTER",
    "CODE", "SECRET",
)  # fmt: skip
UNSURE = "UNSURE"  # training leaves the words of such a span open
# What public corpora and models call them.
ALIASES = {
    "PER": "PERSON", "PRS": "PERSON", "NAME": "PERSON", "PRIVATE_PERSON": "PERSON",
    "LOC": "LOCATION", "GPE": "LOCATION", "ORGANIZATION": "ORG", "ORGANISATION": "ORG",
    "PRIVATE_ADDRESS": "ADDRESS", "PRIVATE_DATE": "DATE",
}  # fmt: skip
OPENING, CONTINUING = ("B", "S", "U"), ("I", "E", "L")


def split_tag(tag: str) -> tuple[str, str]:
    """The place in an entity, if the tag gives one, and the label.

    >>> split_tag("B-PER"), split_tag("ORG")
    (('B', 'PERSON'), ('', 'ORG'))
    """
    place, _, label = tag.partition("-")
    if place not in OPENING + CONTINUING:
        place, label = "", tag
    return place, ALIASES.get(label.upper(), label)
