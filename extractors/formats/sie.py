"""SIE 1 to 4, the export of Swedish ledgers. Accounts and objects go by their declared names."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from itertools import chain, repeat

from extractors.data.trees import CLOSING, Opening
from extractors.data.written import Written, WrittenEvent, as_date, written_pieces
from extractors.failures import damaged
from extractors.source import Piece, Source
from extractors.text.cursor import Cursor, Token

STREAMS = True
MAX_NAMES = 200_000

_NAMES = tomllib.loads(files("extractors.data").joinpath("sie.toml").read_text("utf-8"))
_SPACE = re.compile(r"[\s\x1a]*+")
_LINE = re.compile(r"[^\r\n]*+")
_LABEL = re.compile(r"#([A-Z]+)(?!\S)")
_FIELD = re.compile(r'"((?:[^"\\]++|\\"?)*+)"?|[{}]|[^\s{}]++')

Field = Written | list[Written]  # a list holds pairs of a dimension and an object


@dataclass
class _Ledger:
    """The names that the file has declared so far."""

    accounts: dict[str, str] = field(default_factory=dict)
    dimensions: dict[str, str] = field(default_factory=lambda: dict(_NAMES["dimensions"]))
    objects: dict[tuple[str, str], str] = field(default_factory=dict)

    def learn(self, label: str, fields: list[Field]) -> None:
        if len(self.accounts) + len(self.dimensions) + len(self.objects) > MAX_NAMES:
            return
        match label, [each.text for each in fields if isinstance(each, Written)]:
            case "KONTO", [number, name, *_]:
                self.accounts[number] = name
            case "DIM" | "UNDERDIM", [number, name, *_]:
                self.dimensions[number] = name
            case "OBJEKT", [dimension, number, name, *_]:
                self.objects[dimension, number] = name


def read(source: Source) -> Iterator[Piece]:
    return written_pieces(written(source))


def written(source: Source) -> Iterator[WrittenEvent]:
    """Yield each item as a group. A voucher holds its rows, which stand in braces after it."""
    ledger, cursor = _Ledger(), Cursor(source)
    in_voucher, unclosed = False, 0
    while cursor:
        cursor.take(_SPACE)
        line = cursor.take(_LINE)
        text, label = line.text.strip(), _LABEL.match(line.text)
        if in_voucher and (text == "}" or (label and label[1] == "VER")):
            in_voucher, unclosed = False, unclosed + (text != "}")
            yield CLOSING
        if label and label[1] in _NAMES["syntax"]:
            continue
        if label:
            fields = _fields(line, label.end())
            ledger.learn(label[1], fields)
            yield from _item(label[1], fields, line.line, ledger)
            in_voucher = in_voucher or label[1] == "VER"
        elif text not in ("{", "}"):
            yield Written("", line.line, text, line.start, line.start + len(line.text), str)
    if in_voucher or unclosed:
        raise damaged()


def _fields(line: Token, start: int) -> list[Field]:
    fields: list[Field] = []
    objects: list[Written] | None = None
    for found in _FIELD.finditer(line.text, start):
        if found[0] == "{" and line.text[found.end() :].strip():
            fields.append(objects := [])
        elif found[0] in "{}":
            objects = None
        else:
            is_quoted = found[1] is not None
            text = found[1].replace('\\"', '"').strip() if is_quoted else found[0]
            span = line.start + found.start(), line.start + found.end()
            value = Written("", line.line, text, *span, partial(_write, is_quoted))
            (fields if objects is None else objects).append(value)
    return fields


def _write(is_quoted: bool, text: str) -> str:
    if is_quoted or not re.fullmatch(r'[^\s{}"]+', text):
        return '"' + text.replace('"', '\\"').rstrip("\\") + '"'
    return text


def _item(label: str, fields: list[Field], line: int, ledger: _Ledger) -> Iterator[WrittenEvent]:
    if label == "OBJEKT" and all(isinstance(each, Written) for each in fields):
        yield from _object([each for each in fields if isinstance(each, Written)], ledger)
        return
    group, *names = _NAMES["items"].get(label, [""])
    if group:
        yield Opening(group, line)
    account = ""
    for name, value in zip(chain(names, repeat(label.lower())), fields, strict=False):
        if isinstance(value, list):
            for start in range(0, len(value), 2):
                yield from _object(value[start : start + 2], ledger)
        elif value.text:
            account = ledger.accounts.get(value.text, "") if name == "ledger code" else account
            named = value._replace(name=account if name == "amount" and account else name)
            yield as_date(named) if name.endswith("date") else named
    if group and label != "VER":
        yield CLOSING


def _object(fields: list[Written], ledger: _Ledger) -> Iterator[WrittenEvent]:
    """Yield an employee, project or the like, from its dimension, its number and maybe its name."""
    if len(fields) < 2:
        yield from fields
        return
    dimension, number, *names = fields
    declared = ledger.objects.get((dimension.text, number.text), "")
    yield Opening(ledger.dimensions.get(dimension.text, "object"), number.line)
    yield number._replace(name="number")
    for name in names or [number._replace(text=declared, write=None)]:
        yield name._replace(name="name")
    yield CLOSING
