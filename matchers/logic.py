"""Expressions that combine with `&`, `|` and `~`, and print as they are written."""

from abc import ABCMeta, abstractmethod
from collections.abc import Iterator
from dataclasses import Field, dataclass, fields
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, dataclass_transform
from weakref import WeakValueDictionary

from matchers.bits import Bits


class Rows(Protocol):
    """What an expression is asked of: the words of a vertical, or spans of them."""

    @property
    def all(self) -> Bits: ...

    def bits(self, expression: "Expression[Self]") -> Bits: ...


Subject = TypeVar("Subject", bound=Rows)

_written: WeakValueDictionary[object, Any] = WeakValueDictionary()


class _WrittenOnce(ABCMeta):
    """Expressions that are written alike are one object, and so are worked out once."""

    def __call__(cls, *values: object, **named: object) -> Any:
        key = cls, values, *named.items()
        if (expression := _written.get(key)) is None:
            expression = _written[key] = super().__call__(*values, **named)
        return expression


@dataclass_transform(frozen_default=True, eq_default=False)
class Expression(Generic[Subject], metaclass=_WrittenOnce):
    """Every subclass is a frozen dataclass of its annotated fields."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, eq=False, repr=False)(cls)

    @abstractmethod
    def holds(self, subject: Subject, /) -> Bits:
        """The rows of the subject of which this is true."""

    @cached_property
    def is_settled(self) -> bool:
        """Whether it holds for the same rows, whichever matchers have run."""
        return all(each.is_settled for each in vars(self).values() if isinstance(each, Expression))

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

    def holds(self, subject: Subject) -> Bits:
        left = subject.bits(self.left)
        return left and left & subject.bits(self.right)

    def __repr__(self) -> str:
        return f"{_bracketed(self.left, Or)} & {_bracketed(self.right, Or)}"


class Or(Expression[Subject]):
    left: Expression[Subject]
    right: Expression[Subject]

    def holds(self, subject: Subject) -> Bits:
        return subject.bits(self.left) | subject.bits(self.right)

    def __repr__(self) -> str:
        return f"{self.left} | {self.right}"


class Not(Expression[Subject]):
    negated: Expression[Subject]

    def holds(self, subject: Subject) -> Bits:
        return subject.all ^ subject.bits(self.negated)

    def __repr__(self) -> str:
        return f"~{_bracketed(self.negated, And, Or)}"


def _bracketed(expression: object, *looser: type) -> str:
    return f"({expression})" if isinstance(expression, looser) else str(expression)
