"""Conditions on words, each worked out for a whole vertical at once.

Where a condition takes several names, they stand in one string with spaces between them.

>>> Tagged("PERSON") & ~(Keyword("title honorific") | Shaped("sign"))
Tagged('PERSON') & ~(Keyword('title honorific') | Shaped('sign'))
"""

from matchers.conditions.base import ALWAYS, NEVER, Always, Condition
from matchers.conditions.cells import (
    Headed,
    InCellWith,
    InFieldName,
    InRecordWith,
    InTable,
    MostOfColumn,
    OpensCell,
    Recurs,
    Says,
    Under,
)
from matchers.conditions.evidence import (
    Begins,
    Closes,
    Found,
    Frequent,
    InitialsOf,
    InPassageOf,
    Inside,
    Keyword,
    KnownName,
    Listed,
    Opens,
    Tagged,
)
from matchers.conditions.neighbours import UNIT_STARTS, After, Before, Sharing
from matchers.conditions.series import InValidSeries, ValidByChance
from matchers.conditions.spelling import Caseless, Is, Longer, Shaped, Spaced, SpeltLike

__all__ = [
    "ALWAYS",
    "NEVER",
    "UNIT_STARTS",
    "After",
    "Always",
    "Before",
    "Begins",
    "Caseless",
    "Closes",
    "Condition",
    "Found",
    "Frequent",
    "Headed",
    "InCellWith",
    "InFieldName",
    "InPassageOf",
    "InRecordWith",
    "InTable",
    "InValidSeries",
    "InitialsOf",
    "Inside",
    "Is",
    "Keyword",
    "KnownName",
    "Listed",
    "Longer",
    "MostOfColumn",
    "Opens",
    "OpensCell",
    "Recurs",
    "Says",
    "Shaped",
    "Sharing",
    "Spaced",
    "SpeltLike",
    "Tagged",
    "Under",
    "ValidByChance",
]
