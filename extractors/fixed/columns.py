"""Cuts fixed-width records of one type into columns."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from extractors.fixed.characters import DIGIT, LETTER, SPACE, class_grid
from extractors.fixed.inference import MIN_RECORDS, MOST, SAMPLE_LINES

SOME = 0.15  # of the records
CHECKED_VALUES = 20
MIN_NUMBER_DIGITS = 5  # a single space parts such a number from its neighbour, but not its groups
MIN_FLAG_SHARE = 0.6

_TWO_CONSONANTS = re.compile(r"[B-DF-HJ-NP-TV-Z]{2}")


class Form(NamedTuple):
    """A kind of value that shows where it starts and ends, even among other digits."""

    pattern: str
    widths: Sequence[int]
    check: str | None = None  # a module of python-stdnum
    joint: str = ""  # what people write between the pattern's groups

    def shown(self, value: str) -> str:
        found = re.fullmatch(self.pattern, value) if self.joint else None
        return self.joint.join(found.groups()) if found else value


# Those that digits are least likely to fit by chance come first.
FORMS = (
    Form(r"[A-Z]{2}\d\d[A-Z\d]{11}", range(15, 35), "iban"),
    Form(r"\d{20}", [20], "es.ccc"),
    Form(r"(\d{10})(\d{4})", [14], "cz.bankaccount", "/"),
    Form(r"[A-Z]{6}\d\d[A-Z]\d\d", [16], "it.codicefiscale"),
    Form(r"[12]\d{14}", [15], "fr.nir"),
    Form(r"(?:19|20)\d{10}", [12], "se.personnummer"),
    Form(r"\d{6}[-+A]\d{3}", [11], "fi.hetu"),
    Form(r"\d{11}", [11], "no.fodselsnummer"),
    Form(r"\d{11}", [11], "be.nn"),
    Form(r"\d{11}", [11], "pl.pesel"),
    Form(r"\d{9}[\d ]", [10], "cz.rc"),
    Form(r"\d{10}", [10], "se.personnummer"),
    Form(r"\d{11}", [11], "de.idnr"),
    Form(r"\d{8}[A-Z]", [9], "es.dni"),
    Form(r"[45]\d{15}", [16], "luhn"),
    Form(r"(19\d\d|20\d\d)(0[1-9]|1[0-2])([0-3]\d)", [8], joint="-"),
    Form(r"([0-3]\d)([0-3]\d)(19\d\d|20\d\d)", [8], joint="/"),
    Form(r"\d{10}", [10], "gb.nhs"),
    Form(r"\d{9}", [9], "nl.bsn"),
    Form(r"\d{4}-\d\d-\d\d|\d\d[-./]\d\d[-./]\d{4}", [10]),
    Form(r"\d{6}[-+/]\d{4}|\d{3}-\d\d-\d{4}", [11]),
    Form(r"[A-Z]{2}\d{6}[A-D]", [9]),
)


class Column(NamedTuple):
    start: int
    end: int
    form: Form | None = None


def find_columns(lines: Sequence[str]) -> list[Column]:
    """
    >>> lines = ["0417NOVAK   198403090352", "0982BERG    197911300417", "1530DE WIT  200102010298"]
    >>> [lines[2][start:end] for start, end, _ in find_columns(lines)]
    ['1530', 'DE WIT  ', '20010201', '0298']
    """
    width = max(map(len, lines))
    distinct = list(dict.fromkeys(lines))
    sample = [line.ljust(width) for line in distinct[:: len(distinct) // SAMPLE_LINES + 1]]
    whole = list(_known_forms(sample))
    inside = {at for start, end, _ in whole for at in range(start + 1, end)}
    cuts = {0, width, *_class_changes(sample), *(at for each in whole for at in each[:2])} - inside
    cuts |= {at for span in pairwise(sorted(cuts)) for at in _inner_cuts(sample, *span)} - inside
    forms = {column.start: column.form for column in whole}
    return [Column(start, end, forms.get(start)) for start, end in pairwise(sorted(cuts))]


def _known_forms(lines: list[str]) -> Iterator[Column]:
    is_free = ((class_grid(lines) == SPACE).mean(0) < 1).tolist()
    for form in FORMS:
        matches = re.compile(form.pattern).match
        for start in range(len(is_free)):
            if not is_free[start] or not any(matches(line, start) for line in lines[:MIN_RECORDS]):
                continue
            for end in (start + width for width in form.widths):
                values = [line[start:end] for line in lines]
                if all(is_free[start:end]) and _are_mostly(form, values):
                    is_free[start:end] = [False] * (end - start)
                    yield Column(start, end, form)
                    break


def _are_mostly(form: Form, values: list[str]) -> bool:
    """Tell whether enough different values have the form. Blanks and zeros stand for no value."""
    distinct = [value for value in dict.fromkeys(values) if value.strip("0 ")][:CHECKED_VALUES]
    is_valid = import_module(f"stdnum.{form.check}").is_valid if form.check else bool
    failures = (x for x in distinct if not (re.match(form.pattern, x) and is_valid(form.shown(x))))
    allowed = int((1 - MOST) * len(distinct))
    return len(distinct) >= MIN_RECORDS and not any(islice(failures, allowed, None))


def _class_changes(lines: list[str]) -> list[int]:
    """Find where values start after padding, and where letters and digits meet."""
    grid = np.pad(class_grid(lines), ((0, 0), (2, 0)))
    earlier, before, here = grid[:, :-2], grid[:, 1:-1], grid[:, 2:]
    starts = (before == SPACE) & (here != SPACE)
    meets = (before == DIGIT) & (here == LETTER) | (before == LETTER) & (here == DIGIT)
    crosses = (before != SPACE) & (here != SPACE) & ~meets
    after_padding = starts & (earlier == SPACE)
    numbers = re.finditer(b"\1{%d,}" % MIN_NUMBER_DIGITS, (here == DIGIT).all(0).tobytes())
    edges = [at for number in numbers for at in (number.start(), number.end() + 1)]
    is_cut = (
        after_padding.any(0) & ~crosses.any(0)
        # Text may fill the field before it, but a number aligned to the right must not be cut.
        | ((after_padding & (here == LETTER)).mean(0) >= SOME)
        | (before == DIGIT).all(0) & (meets.mean(0) >= SOME)
        | ((starts | meets).mean(0) >= MOST) & (meets.any(0) | np.isin(range(len(here.T)), edges))
    )
    return [at for at in is_cut.nonzero()[0].tolist() if not _ends_prefix(lines, at)]


def _ends_prefix(lines: list[str], at: int) -> bool:
    """Tell the NV of NV10417: letters that all records have before a number."""
    pairs = {line[max(at - 2, 0) : at] for line in lines}
    return len(pairs) == 1 and pairs.pop().isalpha() and lines[0][at].isdigit()


def _inner_cuts(lines: list[str], start: int, end: int) -> Iterator[int]:
    """Find where a flag ends that touches a word, and where a number padded with zeros starts."""
    if end - start > MIN_NUMBER_DIGITS and _is_flag([line[start : start + 2] for line in lines]):
        yield start + 1
    seen = ("".join({line[at] for line in lines}).replace(" ", "") for at in range(start, end))
    shape = "".join("0" if each == "0" else "9" if each.isdigit() else " " for each in seen)
    yield from (start + zeros.start() for zeros in re.finditer(r"(?<=9{4})00+9", shape))


def _is_flag(pairs: list[str]) -> bool:
    """Tell the M and F of MNOVAK and FBERG. Few words start with two consonants."""
    consonants = [pair for pair in pairs if _TWO_CONSONANTS.fullmatch(pair)]
    flags, initials = {pair[0] for pair in pairs}, {pair[1] for pair in consonants}
    return len(flags) <= 2 < len(initials) and len(consonants) > MIN_FLAG_SHARE * len(pairs)
