"""Tells a document's type from the start of its text. In doubt it has none.

A type earns points for the title, for each distinct cue, and for some kinds of entity. It needs
enough of them, and the particulars that set a real document apart from a text about one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dbs.lexicons.folding import WORD, fold
from dbs.lexicons.type_cues import LABEL, NO_TYPE, PHRASE, type_cues
from matchers.entities import Entity, Whose
from matchers.words import Space, Words

# These count signs as words.
WORDS_READ = 1_000
WORDS_OF_THE_HEAD = 120  # in which a title may stand, after a letterhead and addresses
WORDS_OF_THE_TOP = 40  # in which a title rules out every other type
WORDS_OF_A_HEADING = 16
WORDS_OF_AN_ID = 300
WORDS_FOR_A_LISTED_PERSON = 150
WORDS_FOR_A_LISTED_SECRET = 25

LINES_OF_A_LETTERHEAD = 8
TITLE_POINTS = 3
LEAD = 2  # points by which a type without a title must beat the next
CELL, LINE = Space.CELL.value, Space.LINE.value
IN_A_SENTENCE = frozenset(",.?!'")
IN_AN_ADDRESS = frozenset(".@/_")
BULLETS = frozenset("-*•·☐☑□")
AMOUNT = re.compile(r"\d(?:[.,]\d\d|[ \xa0.,']\d{3})(?![./-]?\d)|[$€£] ?\d|\d ?[€£]|\d,-")
BLANK = re.compile(r"\[[^\W\d][^]\n@]{2,40}\]|\{\{|«\w+»|[_.…]{4,}+(?! ?[$€£]?\d)|(?m::[ \t]*\t)")
PARTICULARS = ("PERSON", "DATE", "ADDRESS", "NATIONAL_ID", "CODE", "IBAN", "BANK_ACCOUNT")
DETAILS = ("EMAIL", "PHONE", "ADDRESS", "NATIONAL_ID", "DATE", "IBAN", "BANK_ACCOUNT", "CARD")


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


@dataclass
class Opening:
    """Holds the first window of a text, and works out only what a rule asks of it."""

    words: Words
    entities: Sequence[Entity]
    has_records: bool

    def __post_init__(self) -> None:
        numbers = self.words.numbers[:WORDS_READ].tolist()
        self.keys: list[str] = list(map(self.words.keys.__getitem__, numbers))
        self._spaces: list[int] = [*self.words.spaces[:WORDS_READ].tolist(), LINE]

    def cues(self) -> Iterator[tuple[int, str, str]]:
        """Give the start, words and type of each label and phrase."""
        for start, end, cues in type_cues().find(self.keys):
            is_label = self._is_label(start, end)
            for type_, role in cues:
                if role == PHRASE or (role == LABEL and is_label):
                    yield start, " ".join(self.keys[start:end]), type_

    @cached_property
    def title(self) -> tuple[int, set[str]]:
        """Give where the first heading that names a type starts, and the types on its line."""
        found, lines = type_cues().titles(self.keys[:WORDS_OF_THE_HEAD]), self.words.lines
        headings = [(start, type_) for start, end, type_ in found if self._is_heading(start, end)]
        first = headings[0][0] if headings else WORDS_OF_THE_HEAD
        return first, {type_ for start, type_ in headings if lines[start] == lines[first]}

    @property
    def is_other(self) -> bool:
        """Tell whether its title is that of a policy, a template or the like."""
        start, types = self.title
        return NO_TYPE in types and (start < WORDS_OF_THE_TOP or len(types) > 1)

    @cached_property
    def found(self) -> Counter[str]:
        """Count the entities by label and by kind."""
        return Counter(name for each in self.entities for name in (each.label, each.kind))

    @cached_property
    def people(self) -> list[int]:
        """Give the line on which each person is first named."""
        names = (each for each in reversed(self.entities) if each.label == "PERSON")
        starts = {each.person or each.text: each.start for each in names}
        lines = self.words.line_starts[1:].searchsorted([*starts.values()], "right")
        return sorted(lines.tolist())

    @cached_property
    def amounts(self) -> int:
        return len(AMOUNT.findall(self._text))

    @cached_property
    def is_blank(self) -> bool:
        """Tell whether more is left to fill in than is filled in."""
        blanks = len(BLANK.findall(self._text))
        return blanks > max(2, sum(self.found[label] for label in PARTICULARS))

    @cached_property
    def lists_people(self) -> bool:
        rows = len(set(self.people)) if self.has_records else 0
        return rows >= max(3, len(self.words) / WORDS_FOR_A_LISTED_PERSON, self.found["PERSON"] / 5)

    @cached_property
    def is_table(self) -> bool:
        """Tell whether it starts with the names of columns, as a register of invoices does."""
        lines = self.words.lines
        return self._spaces[: lines.searchsorted(lines[0], "right")].count(CELL) >= 3

    def has(self, *names: str) -> bool:
        return any(name in self.found for name in names)

    def is_before_the_rows(self, word: int) -> bool:
        """Tell whether a word stands above the people of a list, as the name of a column does."""
        return self.lists_people and self.words.lines.item(word) < self._first_row

    @cached_property
    def _first_row(self) -> int:
        """Give the line of the first listed person. One who stands apart is the list's author."""
        first, second, third = sorted(set(self.people))[:3]
        return second if second - first > third - second else first

    @cached_property
    def _text(self) -> str:
        return self.words.text[: self.words.ends[len(self.keys) - 1]]

    def _is_label(self, start: int, end: int) -> bool:
        if self._ends_label(end):
            return self._starts_cell(start) or self._is_capital(start) or self._key(end) == ":"
        return self._starts_cell(start) and (self._ends_label(end + 1) or self._is_capital(end))

    def _is_heading(self, start: int, end: int) -> bool:
        first, last = start, end
        while self._spaces[first] < CELL and start - first < WORDS_OF_A_HEADING:
            first -= 1
        while self._spaces[last] < CELL and last - end < WORDS_OF_A_HEADING:
            last += 1
        before, after = self.keys[first:start], self.keys[end:last]
        if before and before[-1] in IN_AN_ADDRESS and not self._spaces[start]:
            return False
        if self.lists_people and not self.is_before_the_rows(start):
            return False
        if after[:1] == [":"] and after[1:] and start:  # "Contract: permanent"
            return False
        written = self.words.text[self.words.starts[start] : self.words.ends[end - 1]]
        if written.isupper() and len(written) > 3:
            return True
        if last - first > WORDS_OF_A_HEADING or self.keys[first] in BULLETS:
            return False
        is_sentence = self.keys[last - 1] in IN_A_SENTENCE and last - first > 4
        is_ahead = len(before) < 3 or not all(map(str.isalpha, before[-3:]))
        is_marked = self._is_capital(first) or not before or not before[0].isalpha()
        return is_marked and not is_sentence and (is_ahead or not after)

    def _starts_cell(self, word: int) -> bool:
        before = self.keys[word - 1]
        return self._spaces[word] >= CELL or not (before.isalpha() or before in ",'")

    def _ends_label(self, word: int) -> bool:
        key = self._key(word)
        return not key or self._spaces[word] >= CELL or not (key.isalpha() or key in IN_A_SENTENCE)

    def _is_capital(self, word: int) -> bool:
        return self.words.text[self.words.starts.item(word)].isupper()

    def _key(self, word: int) -> str:
        return self.keys[word] if word < len(self.keys) else ""


def _is_of_one_person(text: Opening) -> bool:
    return bool(text.people) and not text.lists_people


def _starts_with_a_person(text: Opening) -> bool:
    """Tell a CV from a job advert, which names a person to write to only at its end."""
    is_named = text.people and text.people[0] < LINES_OF_A_LETTERHEAD
    return bool(is_named or text.has("date_of_birth")) and not text.lists_people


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
    needs: Callable[[Opening], object]
    helped_by: tuple[str, ...] = ()  # labels and kinds of entity, each of which is worth a point
    enough: int = 5
    is_list: bool = False  # of people; only the names of its columns are cues
    may_be_table: bool = False

    def allows(self, text: Opening) -> bool:
        return bool(self.needs(text)) and (self.is_list or self.may_be_table or not text.is_table)


RULES = {
    "cv": Rule(_starts_with_a_person, ("date_of_birth", "ADDRESS")),
    "job_application": Rule(_is_of_one_person),
    "employment_contract": Rule(_is_of_one_person, ("pay",)),
    "payslip": Rule(lambda text: text.people and text.amounts > 2, ("pay",)),
    "payroll": Rule(lambda text: text.lists_people, enough=3, is_list=True),
    "appraisal": Rule(_is_of_one_person, ("appraisal",)),
    "disciplinary": Rule(_is_of_one_person, ("discipline", "dismissal")),
    "medical_record": Rule(_is_of_a_patient, ("HEALTH", "patient_number", "care_unit")),
    "id_copy": Rule(_is_an_id, ("mrz",), enough=6),
    "contract": Rule(_has_parties),
    "invoice": Rule(lambda text: text.amounts, ("COMPANY_ID",)),
    "bank_statement": Rule(
        lambda text: text.amounts > 2, ("IBAN", "BANK_ACCOUNT"), may_be_table=True
    ),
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
        points += TITLE_POINTS * (type_ in titled) + sum(map(text.has, rule.helped_by))
        if points >= -1 and rule.allows(text):
            spare[type_] = points
    if not spare or text.is_other or text.is_blank:
        return NO_GUESS
    best = max(sorted(spare), key=lambda each: (spare[each] >= 0 and each in titled, spare[each]))
    rivals = [points for type_, points in spare.items() if type_ != best and points >= 0]
    if best not in titled and any(spare[best] - points < LEAD for points in rivals):
        return NO_GUESS
    return TypeGuess(best) if spare[best] >= 0 else TypeGuess(if_named=best)
