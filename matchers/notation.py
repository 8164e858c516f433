"""Reads conditions and checks from the text that they print as. Nothing in it is executed.

>>> parse("Tagged('PERSON', 0.3) & ~Keyword('title')", conditions, {})
Tagged('PERSON', 0.3) & ~Keyword('title')
"""

import ast
from collections.abc import Mapping
from dataclasses import Field, fields, replace
from itertools import repeat
from types import ModuleType
from typing import Any

from matchers import checks, conditions
from matchers.engine import Direction, Matcher
from matchers.logic import Expression
from matchers.marks import Marker

Changes = Mapping[str, str | int]  # by the part of a matcher
VOCABULARIES = {"pivot": conditions, "grow": conditions, "split": conditions, "valid": checks}


def restated(matcher: Matcher, changes: Changes, markers: Mapping[str, Marker]) -> Matcher:
    """The matcher with some parts replaced. In a part, `usual` stands for what it was."""

    def read(part: str, value: str | int) -> Any:
        if part in VOCABULARIES:
            return parse(str(value), VOCABULARIES[part], markers, getattr(matcher, part))
        return Direction[str(value).upper()] if part == "direction" else value

    return replace(matcher, **{part: read(part, value) for part, value in changes.items()})


def parse(
    source: str,
    vocabulary: ModuleType,
    markers: Mapping[str, Marker],
    usual: Expression[Any] | None = None,
) -> Expression[Any]:
    """`vocabulary` is the module `conditions` or `checks`. Raises ValueError with the cause."""
    try:
        return _expression(ast.parse(f"({source})", mode="eval").body, vocabulary, markers, usual)
    except SyntaxError as error:
        raise ValueError(f"{error.msg} in {source!r}") from None


def _expression(
    node: ast.expr,
    vocabulary: ModuleType,
    markers: Mapping[str, Marker],
    usual: Expression[Any] | None = None,
) -> Expression[Any]:
    known = _expression_types(vocabulary)
    match node:
        case ast.Name("usual") if usual:
            return usual
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as operator, right):
            first, second = (
                _expression(side, vocabulary, markers, usual) for side in (left, right)
            )
            return first & second if isinstance(operator, ast.BitAnd) else first | second
        case ast.UnaryOp(ast.Invert(), operand):
            return ~_expression(operand, vocabulary, markers, usual)
        case ast.Call(ast.Name(name), arguments, []) if name in known:
            expected = fields(known[name])
            try:
                if len(arguments) > len(expected):
                    raise TypeError
                return known[name](*map(_argument, arguments, expected, repeat(markers)))
            except TypeError:
                raise ValueError(
                    f"{name} takes ({', '.join(each.name for each in expected)})"
                ) from None
    raise ValueError(
        f"{ast.unparse(node)!r} is not one of {', '.join(f'{name}()' for name in known)}, or & | ~"
    )


def _argument(node: ast.expr, field: Field[Any], markers: Mapping[str, Marker]) -> object:
    if field.type == conditions.Condition:
        return _expression(node, conditions, markers)
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(field.type, type) and issubclass(field.type, Marker):
        if value not in markers:
            raise ValueError(
                f"no list or pattern {ast.unparse(node)}; there are {', '.join(markers)}"
            )
        if not isinstance(marker := markers[str(value)], field.type):
            raise TypeError
        return marker
    if type(value) is not field.type and (type(value), field.type) != (int, float):
        raise TypeError
    return value


def _expression_types(module: ModuleType) -> dict[str, type[Expression[Any]]]:
    return {
        name: member
        for name, member in vars(module).items()
        if isinstance(member, type)
        and issubclass(member, Expression)
        and member.__module__.startswith(module.__name__)
    }
