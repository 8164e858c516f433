"""Health, the other special categories, and personnel matters.

These find the words. Whether they are said of a person is for `matchers.ownership` to decide.
"""

from dataclasses import replace

from matchers.checks import Contains, Starts
from matchers.conditions import (
    NEVER,
    UNIT_STARTS,
    After,
    Before,
    Begins,
    Condition,
    Found,
    Frequent,
    InCellWith,
    InFieldName,
    InRecordWith,
    Is,
    Keyword,
    Longer,
    MostOfColumn,
    Says,
    Shaped,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.cells import filled
from matchers.declarations.shorthand import (
    HAS_DIGITS,
    NEW_CELL,
    NEW_LINE,
    NEW_PARAGRAPH,
    SIGN,
    by_tagger,
    near,
)
from matchers.engine import Direction, Matcher

SPECIAL_CATEGORIES = (
    "health",
    "religion",
    "ethnicity",
    "union",
    "politics",
    "sex_life",
    "conviction",
)
PERSONNEL_MATTERS = ("pay", "appraisal", "discipline", "dismissal", "debt")
KINDS = (*SPECIAL_CATEGORIES, *PERSONNEL_MATTERS)

# Outcomes that are private, by their kind of matter: "Decision: redundant".
OUTCOMES = {"health": "ill", "discipline": "disciplined", "dismissal": "dismissed"}

_AMONG_LABELS = MostOfColumn(Keyword("name name_label birth address phone private_role"), 0.1, 1)
_IS_SENTENCE = InCellWith(Shaped("lower"), 8) | Shaped("lower") & InCellWith(Found("PERSON"))
# The name of a field, a work, a post or a place says nothing of anyone, whatever its words.
IN_A_NAME = (
    InFieldName()
    | (Under("caption trait place firm_label") | Under("party") & Under("name_label"))
    & ~_IS_SENTENCE
    & ~_AMONG_LABELS
)
_IN_TITLE_CASE = Shaped("capitalised") & Frequent(3.5) & ~Keyword(" ".join(SPECIAL_CATEGORIES))
_OF_A_TITLE = (
    _IN_TITLE_CASE & ~Found("PERSON GENDER TITLE DATE") & ~Keyword("organisation private_role")
)
_BREAKS_A_TITLE = NEW_CELL | NEW_LINE | ~(Shaped("lower") & ~Longer(3) & ~Keyword("copula"))
# "Black Velvet Morning", "Songs for a Gay Evening"
IN_A_TITLE = Shaped("capitalised") & (
    Before(_OF_A_TITLE & ~NEW_CELL & ~NEW_LINE, 2, _BREAKS_A_TITLE) & ~Before(Is(":"), 3)
    | After(_OF_A_TITLE & ~UNIT_STARTS["sentence"], 3, _BREAKS_A_TITLE) & ~NEW_CELL & ~NEW_LINE
)
_IS_INACTIVE = Says("inactive", Under("status unnamed"))
IN_OUTCOME = Under("outcome status unnamed") & ~InCellWith(~SIGN, 5) & ~_IS_INACTIVE
OF_A_PATIENT = (
    filled("clinical")
    & InRecordWith(Under("patient"))
    & ~InCellWith(Is("/ @"))
    & InCellWith(Longer(2) & ~Shaped("digits"))
)


def in_field_of(kind: str) -> Condition:
    """In a cell that tells such a matter, by the name of its field or as an outcome."""
    named = filled(kind)
    if kind == "pay":
        return named & InCellWith(HAS_DIGITS)
    if kind in SPECIAL_CATEGORIES and kind != "health":
        return named & ~InCellWith(Is("% .") & After(Shaped("digits")))  # a share of a group
    if kind not in OUTCOMES:
        return named
    return named | Says(OUTCOMES[kind], IN_OUTCOME) | (OF_A_PATIENT if kind == "health" else NEVER)


def _keyword(kind: str) -> Condition:
    in_title = IN_A_TITLE if kind in ("ethnicity", "sex_life", "religion") else NEVER
    return Keyword(kind) & ~IN_A_NAME & ~_IS_INACTIVE & ~in_title


MEDICAL_WORD = Keyword("health")
# Away from every medical word, what the tagger takes for a diagnosis is only a word that it lacks.
IN_MEDICAL_TEXT = near(Keyword("health care_unit patient_number"), 60)
BRAND_OR_CODE = Shaped("capitals") & Longer(5)
HEALTH = Matcher(
    label="HEALTH",
    pivot=~SIGN
    & (
        (Tagged("HEALTH") & IN_MEDICAL_TEXT & ~BRAND_OR_CODE | MEDICAL_WORD & Tagged("HEALTH", 0.1))
        & ~IN_A_NAME
        | in_field_of("health")
    ),
    grow=~SIGN
    & (Tagged("HEALTH", 0.35) | MEDICAL_WORD & Tagged("HEALTH", 0.1) | in_field_of("health")),
    split=Begins() & Tagged("HEALTH") | NEW_CELL | NEW_PARAGRAPH,
    valid=Contains(Longer(2)),
    only_of_a_person=True,
)
MATTERS = tuple(
    Matcher(
        label="MATTER",
        kind=kind,
        pivot=_keyword(kind) & ~Keyword("job") | in_field_of(kind) & ~SIGN,
        grow=Keyword(kind) | in_field_of(kind),
        direction=Direction.FORWARDS,
        split=NEW_CELL,
        only_of_a_person=True,
    )
    for kind in KINDS
)
IN_OUR_LANGUAGES = Sharing("sentence", Frequent(5.5) & Longer(2))  # in others the tagger guesses
# "Let go", "behind with the rent": no list has them all, and the tagger does not say which it is.
IN_OTHER_WORDS = replace(
    by_tagger(
        "MATTER",
        Contains(Longer(2) & ~Frequent(6.3))
        & Starts(IN_OUR_LANGUAGES & ~IN_A_NAME & ~IN_A_TITLE & ~After(Found("MATTER"), 2)),
    ),
    kind="private_matter",
    only_of_a_person=True,
)
