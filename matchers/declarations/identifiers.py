"""People's state-issued numbers, and firms' register and VAT numbers."""

from stdnum.cz import rc
from stdnum.nl import bsn

from matchers.conditions import MostOfColumn, Opens
from matchers.declarations.shorthand import (
    IN_UNNAMED_COLUMN,
    announced,
    by_pattern,
)
from matchers.pattern import Pattern

RC = Pattern("cz_birth_number", r"\b\d{6} ?/? ?\d{3,4}\b", rc.is_valid)
BSN = Pattern("nl_bsn", r"\b\d{9}\b", bsn.is_valid)
MATCHERS = (
    by_pattern("NATIONAL_ID", "cz_birth_number", RC, announced("cz_birth_number")),
    by_pattern(
        "NATIONAL_ID",
        "nl_bsn",
        BSN,
        announced("nl_bsn") | IN_UNNAMED_COLUMN & MostOfColumn(Opens(BSN)),
    ),
)
