"""The texts of a program's screens, in which a password's label is followed by its caption."""

from matchers.checks import Starts
from matchers.conditions import After, Inside, Shaped
from matchers.declarations.secrets.stand_ins import WORD_LISTS
from matchers.declarations.shorthand import NEW_LINE, near
from matchers.pattern import Pattern

REACH = 60  # words
# "forgotPassword", "password_hint", "login.error.password".
_CONTROL = "|".join(WORD_LISTS["controls"])
CONTROL_NAME = Pattern(
    "control_name",
    rf"(?i)(?:\b|_)(?:{_CONTROL})[_.-]?(?:new|your)?[_.-]?pass|password[_.-]?(?:{_CONTROL})",
)
# Check it only of plain words: in "confirmPassword: Zomer2024!" the value is a password.
IS_CAPTION = Starts(
    After(Inside(CONTROL_NAME), 8, NEW_LINE)
    | Shaped("capitalised") & near(Inside(CONTROL_NAME), REACH)
)
