"""A policy: the level that each sort of fact gives a file."""

import hashlib
import tomllib
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

POLICIES = Path(__file__).with_name("policies")

# The GDPR's categories of personal data, the gravest first, each with its labels and kinds.
CATEGORIES = {
    "Special categories of data (Art. 9)": (
        "HEALTH", "health", "religion", "ethnicity", "union", "politics", "sex_life",
    ),
    "Criminal convictions and offences (Art. 10)": ("conviction",),
    "National identification numbers (Art. 87)": ("NATIONAL_ID",),
    "Authentication data": ("SECRET",),
    "Financial data": ("CARD", "IBAN", "BANK_ACCOUNT", "pay", "debt"),
    "Employment data (Art. 88)": ("appraisal", "discipline", "dismissal"),
    "Identity and contact data": ("PERSON", "ADDRESS", "PHONE", "EMAIL", "CODE", "date_of_birth"),
    "Other personal data": (),
}  # fmt: skip


class Level(StrEnum):
    NONE = "none"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @cached_property
    def rank(self) -> int:
        return list(Level).index(self)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Rule(Strict):
    level: Level
    says: str  # how a reason names such facts
    what: tuple[str, ...]  # labels and kinds
    whose: tuple[Literal["private", "work", "organisation", "nobody"], ...] = ()  # empty: anyone's
    beside: str = ""  # a label or kind that the file must hold too


class Policy(Strict):
    rules: tuple[Rule, ...]  # the first that fits a fact decides

    def fitting(self, label: str, kind: str, whose: str) -> list[int]:
        """The numbers of the rules for such a fact, whatever it stands beside."""
        if (sort := (label, kind, whose)) not in self._fitting:
            self._fitting[sort] = [
                number
                for number, rule in enumerate(self.rules)
                if (label in rule.what or kind in rule.what) and whose in (rule.whose or [whose])
            ]
        return self._fitting[sort]

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(self.model_dump_json().encode(), digest_size=8).hexdigest()

    @cached_property
    def _fitting(self) -> dict[tuple[str, str, str], list[int]]:
        return {}


def category_of(rule: Rule) -> str:
    """Name the GDPR's category of the data that a rule is about.

    >>> category_of(Rule(level="high", says="Diagnosis", what=["HEALTH"]))
    'Special categories of data (Art. 9)'
    """
    *_, other = CATEGORIES
    return next((name for name, what in CATEGORIES.items() if set(what) & set(rule.what)), other)


def shipped_rules(name: str) -> list[Rule]:
    """A shipped policy's rules and those of the one that it extends, highest level first."""
    data = tomllib.loads((POLICIES / f"{name}.toml").read_text("utf-8"))
    inherited = shipped_rules(data["extends"]) if "extends" in data else []
    rules = inherited + [Rule(**rule) for rule in data["rules"]]
    return sorted(rules, key=lambda rule: rule.level.rank, reverse=True)
