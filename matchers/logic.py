"""Expressions that combine with `&`, `|` and `~`, and print as they are written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import Field, dataclass, fields
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, dataclass_transform

from matchers.arrays import Mask


class Rows(Protocol):
    """What an expression is asked of: the words of a vertical, or spans of them."""

    def where(self, expression: "Expression[Self]") -> Mask: ...


Subject = TypeVar("Subject", bound=Rows)


@dataclass_transform(frozen_default=True, eq_default=False)
class Expression(ABC, Generic[Subject]):
    """Every subclass is a frozen dataclass of its annotated fields."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, eq=False, repr=False)(cls)

    @abstractmethod
    def holds(self, subject: Subject, /) -> Mask:
        """For each row of the subject, whether this is true of it."""

    def __and__(self, other: "Expression[Subject]") -> "Expression[Subject]":
        return And(self, other)

    def __or__(self, other: "Expression[Subject]") -> "Expression[Subject]":
        return Or(self, other)

    def __invert__(self) -> "Expression[Subject]":
        return Not(self)

    def parts(self) -> Iterator[object]:
        """This expression, and all that it is made of."""
        yield self
        for value in (getattr(self, field.name) for field in fields(self)):
            yield from value.parts() if isinstance(value, Expression) else [value]

    def __repr__(self) -> str:
        values = [(getattr(self, field.name), field.default) for field in fields(self)]
        while values and values[-1][0] == values[-1][1]:
            values.pop()
        return f"{type(self).__name__}({', '.join(repr(value) for value, _ in values)})"


class And(Expression[Subject]):
    """The right side is not worked out where the left holds for no row: put the cheap one first."""

    left: Expression[Subject]
    right: Expression[Subject]

    def holds(self, subject: Subject) -> Mask:
        left = subject.where(self.left)
        return left & subject.where(self.right) if left.any() else left

    def __repr__(self) -> str:
        return f"{_bracketed(self.left, Or)} & {_bracketed(self.right, Or)}"


class Or(Expression[Subject]):
    left: Expression[Subject]
    right: Expression[Subject]

    def holds(self, subject: Subject) -> Mask:
        return subject.where(self.left) | subject.where(self.right)

    def __repr__(self) -> str:
        return f"{self.left} | {self.right}"


class Not(Expression[Subject]):
    negated: Expression[Subject]

    def holds(self, subject: Subject) -> Mask:
        return ~subject.where(self.negated)

    def __repr__(self) -> str:
        return f"~{_bracketed(self.negated, And, Or)}"


def _bracketed(expression: object, *looser: type) -> str:
    return f"({expression})" if isinstance(expression, looser) else str(expression)
