"""Reads the notation of `docs/grammars.md` into a tree.

>>> parse("{a|b}[ORG:{org}]")
(Choice(options=(('a',), ('b',))), Labelled(label='ORG', content=(Slot(name='org'),)))
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(r"\\.|\{=[^}]*\}|\{[\w.:-]+\}|\{[*^]?|\[[A-Z_]+:|[]}|]|[^][{}|\\]+|.", re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t"}


@dataclass(frozen=True)
class Slot:
    name: str


@dataclass(frozen=True)
class Choice:
    options: tuple["Template", ...]


@dataclass(frozen=True)
class Repeated:
    content: "Template"


@dataclass(frozen=True)
class Capitals:
    content: "Template"


@dataclass(frozen=True)
class Labelled:
    label: str
    content: "Template"


Node = str | Slot | Choice | Repeated | Capitals | Labelled
Template = tuple[Node, ...]


def parse(source: str) -> Template:
    template, _ = _sequence(iter(TOKEN.findall(source)), ends=())
    return template


def _sequence(tokens: Iterator[str], ends: tuple[str, ...]) -> tuple[Template, str]:
    """The nodes up to one of `ends`, and which it was."""
    nodes: list[Node] = []
    for token in tokens:
        if token in ends:
            return tuple(nodes), token
        nodes.append(_node(token, tokens))
    if ends:
        raise ValueError(f"a template lacks its closing {ends[0]}")
    return tuple(nodes), ""


def _node(token: str, tokens: Iterator[str]) -> Node:
    match token[0], token[1:]:
        case "\\", character:
            return ESCAPES.get(character, character)
        case "{", "":
            return _choice(tokens)
        case "{", "*":
            return Repeated((_choice(tokens),))
        case "{", "^":
            return Capitals((_choice(tokens),))
        case "{", name:
            return Slot(name[:-1])
        case "[", label if label:
            return Labelled(label[:-1], _sequence(tokens, ("]",))[0])
    return token


def _choice(tokens: Iterator[str]) -> Choice:
    options, end = [], "|"
    while end == "|":
        option, end = _sequence(tokens, ("}", "|"))
        options.append(option)
    return Choice(tuple(options))
