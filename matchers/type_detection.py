"""Tells a document's type from the start of its text. In doubt it has none.

A type earns points for the title, for each distinct cue, and for some kinds of entity. It needs
enough of them, and the particulars that set a real document apart from a text about one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from dbs.lexicons.folding import WORD, fold
from dbs.lexicons.type_cues import NO_TYPE, type_cues
from matchers.entities import Whose
from matchers.type_evidence import (
    ACCOUNTS,
    WORDS_OF_A_HEADING,
    WORDS_OF_THE_HEAD,
    WORDS_OF_THE_TOP,
    Opening,
)

WORDS_OF_AN_ID = 300
WORDS_FOR_A_LISTED_SECRET = 25

LINES_OF_A_LETTERHEAD = 8
LEAD = 2  # points by which a type without a title must beat the next
DETAILS = ("EMAIL", "PHONE", "ADDRESS", "NATIONAL_ID", "DATE", "CARD", *ACCOUNTS)


class TypeGuess(NamedTuple):
    """Holds what a file's content says of its type. It does not depend on the file's name."""

    type: str | None = None
    if_named: str | None = None  # a type that lacks one point, which the name may give

    def with_name(self, name: str) -> str | None:
        """Give the type of a file with this content and this name.

        >>> TypeGuess(if_named="cv").with_name("Novak_CV2024.pdf")
        'cv'
        """
        if not self.if_named:
            return self.type
        spaced = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", " ", name)
        named = {type_ for *_, type_ in type_cues().titles(WORD.findall(fold(spaced)))}
        return self.if_named if self.if_named in named and NO_TYPE not in named else None


NO_GUESS = TypeGuess()


def _is_of_one_person(text: Opening) -> bool:
    return bool(text.people) and not text.lists_people


def _starts_with_a_person(text: Opening) -> bool:
    """Tell a CV from a job advert, which names a person to write to only at its end."""
    is_named = text.people and text.people[0] < LINES_OF_A_LETTERHEAD
    return bool(is_named or text.has("date_of_birth")) and not text.lists_people


def _is_of_an_employee(text: Opening) -> bool:
    """Tell a contract from a job advert, which has the same terms but only a person to call."""
    is_private = any(each.whose == Whose.PRIVATE for each in text.entities)
    return _is_of_one_person(text) and (is_private or "employment_contract" in text.title[1])


def _has_parties(text: Opening) -> bool:
    return text.found["PERSON"] + text.found["ORG"] >= 2


def _is_of_a_patient(text: Opening) -> bool:
    is_ill = any(each.label == "HEALTH" and each.whose == Whose.PRIVATE for each in text.entities)
    return is_ill or text.has("date_of_birth", "NATIONAL_ID", "patient_number")


def _is_an_id(text: Opening) -> bool:
    is_short = len(text.words) <= WORDS_OF_AN_ID and not text.lists_people
    return is_short and text.has("NATIONAL_ID", "date_of_birth")


def _is_mostly_secrets(text: Opening) -> bool:
    secrets = [len(each.text) for each in text.entities if each.label == "SECRET"]
    is_list = len(secrets) >= max(3, len(text.words) / WORDS_FOR_A_LISTED_SECRET)
    return is_list or 2 * sum(secrets) > len(text.words.text)


def _lists_details(text: Opening) -> bool:
    if not text.lists_people:
        return False
    details = (each for each in text.entities if each.label in DETAILS)
    return 2 * len({each.person for each in details if each.person}) > len(text.people)


class Rule(NamedTuple):
    """Says what a text needs to be of one type."""

    needs: Callable[[Opening], object]
    helped_by: tuple[str, ...] = ()  # labels and kinds of entity, each of which is worth a point
    enough: int = 5
    is_list: bool = False  # of people; only the names of its columns are cues
    may_be_table: bool = False
    title_points: int = 3

    def allows(self, text: Opening) -> bool:
        return bool(self.needs(text)) and (self.is_list or self.may_be_table or not text.is_table)


RULES = {
    "cv": Rule(_starts_with_a_person, ("date_of_birth", "ADDRESS")),
    "job_application": Rule(_is_of_one_person),
    "employment_contract": Rule(_is_of_an_employee, ("pay",), title_points=4),
    "payslip": Rule(lambda text: text.people and text.amounts > 2, ("pay",)),
    "payroll": Rule(lambda text: text.lists_people, ("pay", *ACCOUNTS), enough=3, is_list=True),
    "appraisal": Rule(_is_of_one_person, ("appraisal",)),
    "disciplinary": Rule(_is_of_one_person, ("discipline", "dismissal")),
    "medical_record": Rule(_is_of_a_patient, ("HEALTH", "patient_number", "care_unit")),
    "id_copy": Rule(_is_an_id, ("mrz",), enough=6),
    "contract": Rule(_has_parties, title_points=4),
    "invoice": Rule(lambda text: text.amounts, ("COMPANY_ID",)),
    "bank_statement": Rule(lambda text: text.amounts > 2, ACCOUNTS, may_be_table=True),
    "tax_form": Rule(lambda text: text.has("NATIONAL_ID", "COMPANY_ID"), ("NATIONAL_ID",)),
    "staff_list": Rule(lambda text: text.lists_people, enough=2, is_list=True),
    "customer_list": Rule(lambda text: text.lists_people, enough=1, is_list=True),
    "credentials": Rule(lambda text: text.has("SECRET"), ("SECRET",), may_be_table=True),
    "minutes": Rule(lambda text: len(text.people) > 1, enough=4),
}


def guess_type(text: Opening) -> TypeGuess:
    cues: defaultdict[str, dict[str, int]] = defaultdict(dict)  # where each is last met
    mail_headers: dict[str, int] = {}
    for start, cue, type_ in text.cues():
        if type_ == "mail":
            if start < WORDS_OF_THE_TOP + WORDS_OF_A_HEADING * len(mail_headers):
                mail_headers.setdefault(cue, start)
        elif type_ != NO_TYPE and (not RULES[type_].is_list or text.is_before_the_rows(start)):
            cues[type_][cue] = start
    if _is_mail(text, mail_headers.values()):
        return TypeGuess("mail")
    guess = _by_points(text, cues) if cues else NO_GUESS
    if guess.type or not text.entities:
        return guess
    if _is_mostly_secrets(text):
        return TypeGuess("credentials")
    return TypeGuess("people_list") if _lists_details(text) and not text.is_other else guess


def _is_mail(text: Opening, headers: Collection[int]) -> bool:
    """Tell a mail from a memo, which has no address and starts with a heading of its own."""
    if len(headers) < 2:
        return False
    return len(headers) + (0 in headers) + ("@" in text.keys[:WORDS_OF_THE_HEAD]) > 3


def _by_points(text: Opening, cues: Mapping[str, Mapping[str, int]]) -> TypeGuess:
    title_start, titled = text.title
    spare = {}  # the points that each type has beyond those that it needs
    is_announced = title_start < WORDS_OF_THE_TOP and not text.is_table
    for type_ in (titled & cues.keys()) if is_announced else cues:
        rule = RULES[type_]
        points = sum(start != title_start for start in cues[type_].values()) - rule.enough
        points += rule.title_points * (type_ in titled) + sum(map(text.has, rule.helped_by))
        if points >= -1 and rule.allows(text):
            spare[type_] = points
    if not spare or text.is_other or text.is_blank:
        return NO_GUESS
    best = max(sorted(spare), key=lambda each: (spare[each] >= 0 and each in titled, spare[each]))
    rivals = [points for type_, points in spare.items() if type_ != best]
    if best not in titled and any(spare[best] - points < LEAD for points in rivals):
        return NO_GUESS
    return TypeGuess(best) if spare[best] >= 0 else TypeGuess(if_named=best)
