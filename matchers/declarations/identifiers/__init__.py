"""People's state-issued numbers, and firms' register and VAT numbers."""

from matchers.declarations.identifiers import (
    belgium,
    britain,
    companies,
    czechia,
    documents,
    netherlands,
    others,
    sweden,
    united_states,
)

MATCHERS = (
    documents.MACHINE_READABLE_ZONE,
    companies.VAT_NUMBER,  # a sole trader's holds a personal number
    *companies.NAMED_NUMBERS,
    *others.NAMED,
    # A general keyword announces any of these, so the strictest checks come first.
    belgium.NATIONAL_NUMBER,
    sweden.PERSONNUMMER,
    czechia.BIRTH_NUMBER,
    britain.NATIONAL_INSURANCE_NUMBER,
    britain.NHS_NUMBER,
    netherlands.BSN,
    united_states.SSN,
    *others.NAMED_UNCHECKED,
    others.OF_ANY_COUNTRY,
    *others.UNNAMED,
    companies.REGISTER_NUMBER,
    documents.DOCUMENT_NUMBER,
)
