"""Health, the other special categories, and personnel matters.

These find the words. Whether they are said of a person is for `matchers.ownership` to decide.
"""

from dataclasses import replace

from matchers.checks import Contains, Starts
from matchers.conditions import (
    After,
    Begins,
    Found,
    Frequent,
    Keyword,
    Longer,
    Shaped,
    Sharing,
    Tagged,
    Under,
)
from matchers.declarations.shorthand import NEW_CELL, NEW_PARAGRAPH, SIGN, by_tagger, near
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

MEDICAL_WORD = Keyword("health")
# Away from every medical word, what the tagger takes for a diagnosis is only a word that it lacks.
IN_MEDICAL_TEXT = near(Keyword("health care_unit patient_number"), 60)
BRAND_OR_CODE = Shaped("capitals") & Longer(5)
HEALTH = Matcher(
    label="HEALTH",
    pivot=~SIGN
    & (
        Tagged("HEALTH") & IN_MEDICAL_TEXT & ~BRAND_OR_CODE
        | MEDICAL_WORD & Tagged("HEALTH", 0.1)
        | Under("health")
    ),
    grow=~SIGN & (Tagged("HEALTH", 0.35) | MEDICAL_WORD & Tagged("HEALTH", 0.1) | Under("health")),
    split=Begins() & Tagged("HEALTH") | NEW_CELL | NEW_PARAGRAPH,
    valid=Contains(Longer(2)),
    only_of_a_person=True,
)
MATTERS = tuple(
    Matcher(
        label="MATTER",
        kind=kind,
        pivot=Keyword(kind) & ~Keyword("job") | Under(kind),
        grow=Keyword(kind) | Under(kind),
        direction=Direction.FORWARDS,
        split=NEW_CELL,
        only_of_a_person=True,
    )
    for kind in (*SPECIAL_CATEGORIES, *PERSONNEL_MATTERS)
)
IN_OUR_LANGUAGES = Sharing("sentence", Frequent(5.5) & Longer(2))  # in others the tagger guesses
# "Let go", "behind with the rent": no list has them all, and the tagger does not say which it is.
IN_OTHER_WORDS = replace(
    by_tagger(
        "MATTER", Contains(Longer(2)) & Starts(IN_OUR_LANGUAGES & ~After(Found("MATTER"), 2))
    ),
    kind="private_matter",
    only_of_a_person=True,
)
