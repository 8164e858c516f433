"""The labels that the product, its data sets and its benchmarks share."""

DIRECT_IDENTIFIERS = (
    "PERSON", "ADDRESS", "EMAIL", "PHONE", "NATIONAL_ID", "IBAN", "BANK_ACCOUNT", "CARD", "CODE",
    "SECRET",
)  # fmt: skip
LABELS = (
    *DIRECT_IDENTIFIERS, "LOCATION", "ORG", "DATE", "TIME", "AGE", "URL", "IP", "COMPANY_ID",
    "HEALTH", "TITLE", "JOB_TITLE", "GENDER", "MATTER", "NUMBER",
)  # fmt: skip
