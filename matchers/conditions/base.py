"""What all conditions share."""

from collections.abc import Collection, Iterable
from enum import Enum

from matchers.bits import Bits
from matchers.logic import Expression
from matchers.vertical import Vertical

Condition = Expression[Vertical]


class Always(Condition):
    def holds(self, vertical: Vertical) -> Bits:
        return vertical.all


ALWAYS = Always()
NEVER = ~ALWAYS


def require(given: Iterable[str], allowed: Collection[str]) -> None:
    for name in given:
        if name not in allowed:
            raise ValueError(f"{name!r} is not one of {', '.join(allowed)}")


def names_of(members: Iterable[Enum]) -> list[str]:
    return [member.name.lower() for member in members]
