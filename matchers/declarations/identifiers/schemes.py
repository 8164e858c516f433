"""A country's number as a row of data: its form, its check and the words that announce it."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from matchers.conditions import After, Before, Condition, Inside, Is, Keyword
from matchers.declarations.identifiers import checksums
from matchers.declarations.identifiers.evidence import REACH, UNCLAIMED
from matchers.declarations.identifiers.writing import GAP, compact, digits, is_dummy
from matchers.declarations.shorthand import NEW_LINE, NEW_PARAGRAPH, announced_by
from matchers.pattern import Pattern
from matchers.phrases import Phrases

DATE_PARTS = {"DD": "(?:0[1-9]|[12][0-9]|3[01])", "MM": "(?:0[1-9]|1[0-2])", "YY": r"\d\d"}
NOTATION = re.compile(r" (?!\?)|#(\d+)|DD|MM|YY")
NUMBER_SIGNS = ("", "nr", "no", "number", "nummer")


@dataclass(frozen=True)
class Scheme:
    """The fields are described at the top of `others.toml`."""

    kind: str
    form: str
    keywords: list[str]
    check: str = ""
    check_unnamed: str = ""
    odds: int = 0
    distinctive: str = ""
    beside_name: str = ""
    also_of_firms: bool = False

    def is_valid(self, value: str) -> bool:
        """
        >>> pesel = Scheme("pl_pesel", "YY MM DD #5", ["PESEL"], "pl.pesel")
        >>> pesel.is_valid("44051401359"), pesel.is_valid("44051401358")
        (True, False)
        """
        if not self._form.fullmatch(value) or is_dummy(value):
            return False
        # A Finnish number's dash tells the century, so it cannot be left out.
        return self._passes(value if self.check == "fi.hetu" else compact(value))

    @cached_property
    def pattern(self) -> Pattern:
        return Pattern(self.kind, rf"(?i)\b(?:{self._expression})\b", self.is_valid)

    @cached_property
    def labels(self) -> Phrases:
        return labels_of(self.kind, [self])

    @property
    def has_check_digit(self) -> bool:
        return bool(self.check) and not self.check_unnamed

    @property
    def named(self) -> Condition:
        """After one of its keywords, or further from it if chance seldom forms the number."""
        return named_by(self.labels) if self.odds or self.distinctive else announced_by(self.labels)

    @cached_property
    def _expression(self) -> str:
        return NOTATION.sub(
            lambda part: digits(int(part[1])) if part[1] else DATE_PARTS.get(part[0], GAP),
            self.form,
        )

    @cached_property
    def _form(self) -> re.Pattern[str]:
        return re.compile(self._expression, re.IGNORECASE | re.ASCII)

    @cached_property
    def _passes(self) -> Callable[[str], bool]:
        if "." in self.check:
            return import_module(f"stdnum.{self.check}").is_valid  # type: ignore[no-any-return]
        return getattr(checksums, self.check) if self.check else _has_digits


def _has_digits(number: str) -> bool:
    return not number.isalpha()


def read_schemes(path: Path) -> list[Scheme]:
    return [Scheme(kind, **row) for kind, row in tomllib.loads(path.read_text("utf-8")).items()]


def labels_of(name: str, schemes: Iterable[Scheme]) -> Phrases:
    keywords = {keyword for scheme in schemes for keyword in scheme.keywords}
    return Phrases(
        f"{name}_keywords", (f"{word} {sign}" for word in keywords for sign in NUMBER_SIGNS)
    )


def named_by(labels: Phrases) -> Condition:
    """Under or after a label, later in its sentence or list, or just before it: "… (PESEL)"."""
    label = Inside(labels)
    later = After(label, REACH, NEW_PARAGRAPH | Keyword("reference"))
    before = Before(label & After(Is("(")), 8, NEW_LINE | Is(", ;"))
    return announced_by(labels) | (later | before) & UNCLAIMED
