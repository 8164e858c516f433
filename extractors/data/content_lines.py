"""The properties of vCard and iCalendar, each under the name that its program shows."""

import re
import tomllib
from base64 import b64encode
from binascii import a2b_qp, b2a_qp
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from itertools import chain, repeat

from extractors.data.trees import CLOSING, Opening
from extractors.data.written import Written, WrittenEvent, as_date
from extractors.failures import damaged
from extractors.source import Source
from extractors.text.cursor import Cursor
from extractors.text.decoding import without_surrogates
from extractors.text.folding import INDENT, LINE_END, Unfolded, unfolded_lines

_NAMES = tomllib.loads(files(__package__).joinpath("content_lines.toml").read_text("utf-8"))
_KNOWN = {*_NAMES["properties"], *_NAMES["plain"], *_NAMES["dates"], *_NAMES["bookkeeping"]}

_PROPERTY = re.compile(
    r'(?:[\w-]+\.)?(?P<name>[\w-]+)(?P<options>(?:;(?:"[^"]*+"|[^":])*+)?):'
    r"(?P<scheme>(?i:mailto|tel):)?(?P<value>.*)",
    re.DOTALL,
)
_PARAMETER = re.compile(r';([\w-]+)=((?:"[^"]*+"|[^";])++)')
_PART = re.compile(r"((?:\\.?|[^\\;])*+)(?:;|\Z)", re.DOTALL)
_ESCAPE = re.compile(r"\\([nN,;:\\])")
_CHARSET = re.compile(r'charset="?([\w-]+)')
_BASE64 = re.compile(r"encoding=b\b|\bbase64\b")
_BASE64_TEXT = re.compile(r"[\w+/]*=*")
_SPHERE = re.compile(r"\b(?:home|work)\b")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)( \d\d:\d\d:\d\d)?(Z?)")
_NO_DAY, _MIDNIGHT = "1800-01-01", " 00:00:00"
_THING = re.compile(r"cutype=(room|resource|group)")

# Before version 3 a value in one of these encodings may go on in lines that are not indented.
_OLD_ENCODING = re.compile(r"[^:\r\n]{0,200}?(?:(quoted-printable)|base64)", re.IGNORECASE)
_QUOTED_FOLD = rf"={LINE_END}(?!(?i:END:V))|{INDENT}"
_BASE64_FOLD = rf"{INDENT}|{LINE_END}(?=[\w+/]++=*+[\r\n])"


def properties(source: Source) -> Iterator[WrittenEvent]:
    """Yield each card, event or other component as a group of its properties."""
    depth = 0
    for line in unfolded_lines(source, _fold_at):
        match = _PROPERTY.fullmatch(line.text)
        name = match["name"].upper() if match else ""
        if not match or not _is_property(name, match["value"], depth):
            yield line.as_prose()
        elif name == "BEGIN":
            component = without_surrogates(match["value"]).strip().upper()
            yield Opening(_NAMES["components"].get(component, component.lower()), line.number)
            depth += 1
        elif name == "END":
            yield CLOSING
            depth -= 1
        elif name not in _NAMES["syntax"]["properties"]:
            yield from _property(name, match, line, source.encoding)
    if depth:
        raise damaged()


def _is_property(name: str, value: str, depth: int) -> bool:
    """Tell a property from a stray line such as "Jana: off sick", whose first word is no label."""
    if name in ("BEGIN", "END") or name in _NAMES["syntax"]["properties"]:
        return (depth > 0 or name == "BEGIN") and (not value.startswith(" ") or value.isupper())
    return depth > 0 and (name in _KNOWN or name.startswith("X-"))


def _fold_at(cursor: Cursor) -> str:
    encoding = cursor.peek(_OLD_ENCODING)
    return INDENT if not encoding else _QUOTED_FOLD if encoding[1] else _BASE64_FOLD


@dataclass(frozen=True)
class _Coding:
    """How one value is written: a property may have a charset and an encoding of its own."""

    of_file: str
    charset: str
    is_quoted_printable: bool

    def decoded(self, written: str) -> str:
        if not self.is_quoted_printable and written.isascii():
            return written
        data = written.encode(self.of_file, "surrogateescape")
        return (a2b_qp(data) if self.is_quoted_printable else data).decode(self.charset, "replace")

    def encoded(self, text: str) -> str:
        if self.is_quoted_printable:
            data = b2a_qp(text.encode(self.charset, "replace"), istext=False)
            return re.sub(r"=\r?\n", "", data.decode())
        if self.charset == self.of_file:
            return text
        return text.encode(self.charset, "replace").decode(self.of_file, "surrogateescape")


def _coding(written: str, options: str, encoding: str) -> _Coding:
    """UTF-8 is the rule, which folding or quoting may hide from a look at the whole file."""
    of_file = "utf-8" if encoding.startswith("utf") else encoding
    is_quoted = "quoted-printable" in options
    declared = _CHARSET.findall(options)
    if is_quoted or not written.isascii():
        data = written.encode(of_file, "surrogateescape")
        for charset in (*declared, "utf-8", of_file, "cp1252"):
            with suppress(LookupError, ValueError):
                (a2b_qp(data) if is_quoted else data).decode(charset)
                return _Coding(of_file, charset, is_quoted)
    return _Coding(of_file, of_file, is_quoted)


def _property(
    name: str, match: re.Match[str], line: Unfolded, encoding: str
) -> Iterator[WrittenEvent]:
    options = match["options"].lower()
    label = _NAMES["properties"].get(name) or name.removeprefix("X-").lower()
    label = " ".join([*_SPHERE.findall(options)[:1], label]) if name in _NAMES["spheres"] else label
    coding = _coding(match["value"], options, encoding)

    def text(name: str | None, span: tuple[int, int]) -> Written:
        plain = _unescaped(coding.decoded(line.text[slice(*span)]))
        return line.value(name, span, plain, partial(_escaped, coding=coding))

    values = list(_parameters(match, line, encoding))
    shown = None if name in _NAMES["bookkeeping"] else label
    group = None
    if _BASE64.search(options):
        data = "".join(match["value"].split())
        values.append(line.value(shown, match.span("value"), data, _in_base64))
    elif name in _NAMES["parts"]:
        names = chain(_NAMES["parts"][name], repeat(label))
        parts = _PART.finditer(line.text, match.start("value"))
        values += (text(each, part.span(1)) for part, each in zip(parts, names, strict=False))
        group = label
    elif name in _NAMES["parties"]:
        values.append(text("email" if match["scheme"] else "name", match.span("value")))
        group = thing[1] if (thing := _THING.search(options)) else label
    else:
        value = text(shown, match.span("value"))
        values.append(_date(value) if name in _NAMES["dates"] else value)
    values = [value for value in values if value.text]
    yield from [Opening(group, line.number), *values, CLOSING] if group and values else values


def _date(value: Written) -> Written:
    """Give a date. Programs refuse a tag there, so a copy has midnight or the year 1800 instead.

    >>> start = _date(Written("start", 1, "20240312T093000Z", 0, 16, str))
    >>> start.text, start.write("2022-06-28 <TIME-1>"), start.write("<DATE-1> 09:30:00")
    ('2024-03-12 09:30:00', '20220628T000000Z', '18000101T000000Z')
    """
    dated = as_date(value)
    moment, write = _MOMENT.fullmatch(dated.text), dated.write
    if not (moment and write and value.write):
        return dated
    write = value.write if "-" in value.text else write

    def write_date(text: str) -> str:
        new = _MOMENT.match(text)
        day, time = new.groups("")[:2] if new else (_NO_DAY, "")
        return write(day + ((time or _MIDNIGHT) if moment[2] else "") + moment[3])

    text = "" if moment[1] == _NO_DAY else (moment[1] + (moment[2] or "")).removesuffix(_MIDNIGHT)
    return dated._replace(text=text, write=write_date)


def _parameters(match: re.Match[str], line: Unfolded, encoding: str) -> Iterator[Written]:
    for parameter in _PARAMETER.finditer(line.text, *match.span("options")):
        name = parameter[1].upper()
        if name not in _NAMES["syntax"]["parameters"]:
            label = _NAMES["parameters"].get(name) or name.removeprefix("X-").lower()
            coding = _coding(parameter[2], "", encoding)
            text = _unescaped(coding.decoded(parameter[2]).replace('"', "").replace("^n", "\n"))
            yield line.value(label, parameter.span(2), text, partial(_quoted, coding=coding))


def _unescaped(text: str) -> str:
    r"""
    >>> _unescaped(r"one\, two\n\nthree")
    'one, two\n\nthree'
    """
    plain = _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], text)
    return plain.replace("\r\n", "\n").strip()


def _escaped(text: str, coding: _Coding) -> str:
    if coding.is_quoted_printable:
        return coding.encoded(text.replace(";", r"\;").replace("\n", "\r\n"))
    return coding.encoded(re.sub(r"[\\,;]", r"\\\g<0>", text).replace("\n", r"\n"))


def _quoted(text: str, coding: _Coding) -> str:
    return coding.encoded('"' + text.replace('"', "'").replace("\n", r"\n") + '"')


def _in_base64(text: str) -> str:
    return text if _BASE64_TEXT.fullmatch(text) else b64encode(text.encode()).decode()
