"""Keeps the subject's rows of a table, and their records of nested data."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain, pairwise, takewhile

from extractors.blocks import Group
from matchers.records.grouping import is_telling
from matchers.records.meaning import meaning_of
from matchers.words import Space
from scanner.redaction.data_subject import Fit
from scanner.redaction.subject.mentions import Mention, MentionsAt, adopt_addresses
from scanner.redaction.subject.prose import keep_prose
from scanner.redaction.subject.words import Trait, Word, has, keep, lines_of
from scanner.redaction.tokenising import compact

LONGEST_NAME_CELL = 3  # words beside the name; a longer cell is a note


class Claim(IntEnum):
    """Says how strongly a cell makes a record that of the person in it."""

    NONE = 0  # a manager's, a relative's, or a note
    AGENT = 1
    POSSIBLE = 2
    OWN = 3


@dataclass(eq=False)
class Cell:
    """Holds one value of a record, with the people whom it names."""

    words: list[Word]
    mentions: list[Mention]

    def is_in(self, field: int) -> bool:
        return has(self.words[:1], field)

    @property
    def is_of_bystander(self) -> bool:
        """Tell whether its field is that of a manager, a relative or the like."""
        return self.is_in(Trait.AT_WORK | Trait.IN_COMPANIONS_FIELD)

    @property
    def claim(self) -> Claim:
        if self.is_of_bystander:
            return Claim.NONE
        if self.mentions and self.is_in(Trait.IN_AGENTS_FIELD):
            return Claim.AGENT
        if self.is_in(Trait.IN_OWN_FIELD):
            return Claim.OWN
        named = {
            word for mention in self.mentions if not mention.is_doubtful for word in mention.words
        }
        rest = sum(word.text.isalpha() and word not in named for word in self.words)
        return Claim.POSSIBLE if named and rest <= LONGEST_NAME_CELL else Claim.NONE

    @property
    def names_another(self) -> bool:
        return not all(mention.is_subject for mention in self.mentions)

    @property
    def text(self) -> str:
        return compact("".join(word.text for word in self.words))

    @cached_property
    def groups(self) -> list[Group]:
        """Give the groups of nested data around it, innermost first."""
        fields, groups = self.words[0].block.fields, []
        at = bisect_right(fields, self.words[0].at, key=lambda field: field.end)
        group = fields[at].group if at < len(fields) else None
        while group:
            groups.append(group)
            group = group.parent
        return groups

    @property
    def position(self) -> int:
        """Count the cells to its left, empty ones too."""
        text, at = self.words[0].block.text, self.words[0].at
        return text.count("\t", text.rfind("\n", 0, at) + 1, at)


Record = list[Cell]


def keep_records(words: list[Word], mentions: MentionsAt) -> list[Word]:
    """Keep the subject's records, and give the words that are in none."""
    prose: list[Word] = []
    nested: list[Word] = []
    for is_table, lines in _tables_and_rest(lines_of(words)):
        rows = [_cells(line, mentions) for line in lines if is_table]
        headings = list(takewhile(_is_heading, rows))
        titles = headings[:-1] if len(headings) < len(rows) else []
        if top := _row_of_people(rows):
            _keep_column(rows, top)
        elif _is_list(rows[len(titles) :]):
            has_own = _keep_rows(rows[len(titles) :], mentions)
            for title in lines[: len(titles)]:
                if not mentions.keys().isdisjoint(title):
                    prose += title
                elif has_own:
                    keep(title)
        else:
            for word in chain(*lines):
                (nested if word.block.fields else prose).append(word)
    _keep_own(_nested_records(nested, mentions), mentions)
    for line in lines_of(nested):
        if any(word.is_kept for word in line):
            keep(word for word in line if word.traits & Trait.IN_FIELD_NAME)
    return prose


def _tables_and_rest(lines: list[list[Word]]) -> Iterator[tuple[bool, list[list[Word]]]]:
    """Group lines into tables, which a format declares or a text lays out, and what is between."""
    run: list[list[Word]] = []
    for line in lines:
        last, block = (run[-1] if run else line)[0].block, line[0].block
        is_next_table = block.place != last.place or (
            last.headers and block.headers != last.headers
        )
        if run and (is_next_table or _is_row(line) != _is_row(run[-1])):
            yield _is_row(run[-1]), run
            run = []
        run.append(line)
    if run:
        yield _is_row(run[-1]), run


def _is_row(line: list[Word]) -> bool:
    block = line[0].block
    is_laid_out = any(word.record or word.traits & Trait.IN_FIELD_NAME for word in line)
    return block.headers is not None or (is_laid_out and not block.fields)


def _cells(line: list[Word], mentions: MentionsAt) -> Record:
    cells: Record = []
    for word in line:
        if not cells or word.space >= Space.CELL or word.traits & Trait.OPENS_CELL:
            cells.append(Cell([], []))
        cells[-1].words.append(word)
        if word in mentions:
            cells[-1].mentions.append(mentions[word])
    return cells


def _nested_records(words: list[Word], mentions: MentionsAt) -> Iterable[Record]:
    """Group values by their record. One that names nobody belongs to the person around it."""
    named = {each for word in words if word in mentions for each in mentions[word].words}
    values = (w for w in words if w in named or not w.traits & Trait.IN_FIELD_NAME)
    cells = [cell for line in lines_of(values) for cell in _cells(line, mentions)]
    keys = {cell.text for cell in cells if cell.is_in(Trait.IN_FIELD_NAME)}  # that are names
    records: defaultdict[object, Record] = defaultdict(list)
    for cell in cells:
        keyed = next((each for each in cell.groups if compact(each.name) in keys), None)
        records[keyed, cell.words[0].record].append(cell)
    owners = {c.groups[0]: each for each in records.values() for c in each if c.claim and c.groups}
    for record in records.values():
        is_nameless = not any(cell.claim or cell.is_of_bystander for cell in record)
        around = (g for g in record[0].groups if g in owners or meaning_of((g.name,)).role)
        if is_nameless and (group := next(around, None)) in owners:
            owners[group] += record
    return records.values()


def _is_heading(row: Record) -> bool:
    is_above = row[0].words[0].block.headers == ()
    return is_above or all(has(cell.words, Trait.IN_FIELD_NAME) for cell in row)


def _is_list(rows: list[Record]) -> bool:
    """Tell a list of people from a form, or from a table of things, such as a payslip's."""
    labelled = sum(
        row[0].is_in(Trait.IN_FIELD_NAME) and not row[-1].is_in(Trait.IN_FIELD_NAME) for row in rows
    )
    names = [row for row in rows if any(cell.mentions for cell in row)]
    opens_form = names == rows[:1] and any(
        is_telling(r[0].text) and r[1:2] and r[1].mentions for r in names
    )
    if (labelled > 1 or opens_form) and max(map(len, rows)) in (2, 4):
        return False
    named = [row for row in rows if any(cell.mentions or cell.claim for cell in row)]
    return any(len(row) > 2 or row[0].mentions for row in named) or 2 * len(named) > len(rows)


def _row_of_people(rows: list[Record]) -> Record | None:
    """Give the row that names a person above each column, if most other rows name nobody."""
    named = [row for row in rows if any(cell.mentions for cell in row)]
    if not named or 2 * len(named) > len(rows) + 1:
        return None
    top = named[0]
    people = [cell for cell in top if cell.claim and any(len(m.name) > 1 for m in cell.mentions)]
    is_headed = top[0].words[0].block.headers and any(cell.claim == Claim.OWN for cell in top)
    return top if len(people) >= max(2, len(top) - 1) and not is_headed else None


def _keep_column(rows: list[Record], top: Record) -> None:
    """Keep the column that is headed by the subject, and the labels in the first."""
    own = [cell.position for cell in top if cell.mentions and not cell.names_another]
    labels = [] if top[0].mentions and top[0].position == 0 else [0]
    for cell in chain(*rows) if len(own) == 1 else ():
        if cell.position in (*labels, *own) and not cell.names_another:
            keep(cell.words)


def _keep_rows(rows: list[Record], mentions: MentionsAt) -> bool:
    """Keep the subject's rows and, if there are any, the header, unless it is someone's row."""
    names_nobody = all(mention.is_doubtful for cell in rows[0] for mention in cell.mentions)
    has_header = names_nobody and _is_heading(rows[0]) and not all(map(_is_heading, rows))
    rows, header = rows[has_header:], rows[0]
    if any(map(_has_name_cell, rows)):  # a row without one may go on from the row above it
        rows = [row for row in rows if _has_name_cell(row) or _is_proven(row)]
    has_own = _keep_own(rows, mentions)
    if has_own and has_header:
        keep(word for cell in header for word in cell.words)
    return has_own


def _has_name_cell(row: Record) -> bool:
    return any(cell.claim == Claim.OWN and not cell.is_in(Trait.IN_KEY_FIELD) for cell in row)


def _keep_own(records: Iterable[Record], mentions: MentionsAt) -> bool:
    own = _without_namesakes(list(filter(None, map(_own_cells, records))))
    for record in map(_before_relative, own):
        others_traits = 0  # the traits that make the next cells someone else's: "Spouse | Phone"
        has_contact = follows_name = False
        addresses = [cell for cell in record if cell.is_in(Trait.IN_EMAIL_FIELD)]
        for cell in record:
            if [cell] == addresses and not (others_traits or cell.is_of_bystander):
                adopt_addresses(cell.mentions)
            is_own = bool(cell.mentions) and not cell.names_another
            others_traits = others_traits if has(cell.words, others_traits) and not is_own else 0
            is_of_named = follows_name and has(cell.words, Trait.THIRD_PERSON) and not is_own
            follows_name |= cell.names_another
            if not (
                others_traits
                or is_of_named
                or cell.is_of_bystander
                or cell.is_in(Trait.IN_SECRET_FIELD)
            ):
                keep_prose(cell.words, mentions, is_subjects=True)
                has_contact |= has(cell.words, Trait.CONTACT)
            if cell.is_in(Trait.AT_WORK):
                others_traits = Trait.CONTACT * has_contact
            elif cell.is_of_bystander or (cell.names_another and cell.claim):
                others_traits = Trait.CONTACT | Trait.IN_KEY_FIELD
    return bool(own)


def _before_relative(record: Record) -> Record:
    """Leave out the rest of a row that says it is for a relative, as a claim for a "son" does."""
    for at, (before, cell) in enumerate(pairwise(record), 1):
        is_relation = len(cell.words) <= 2 and has(cell.words, Trait.RELATIVE)
        if is_relation and not (cell.is_of_bystander or before.is_of_bystander):
            return [each for each in record[:at] if not has(each.words, Trait.SENSITIVE)]
    return record


def _own_cells(record: Record) -> Record:
    """Give the cells that are the subject's, if the strongest claim to the record is theirs."""
    named = [cell for cell in record if cell.mentions and cell.claim]
    if _is_proven(named):  # by their number, so a name that they share with someone is theirs
        for mention in (mention for cell in named for mention in cell.mentions):
            mention.is_subject = mention.fit != Fit.NONE
    best = max((cell.claim for cell in named), default=Claim.NONE)
    claimants = [cell for cell in named if cell.claim == best]
    others = [cell for cell in claimants if cell.names_another]
    # A cell under "Name" in which no name was found is someone's all the same.
    has_unknown = any(c.claim > best and not c.is_in(Trait.IN_KEY_FIELD) for c in record)
    if not claimants or claimants[0] in others or (has_unknown and not _is_proven(named)):
        return []
    return record[record.index(claimants[0]) : record.index(others[0])] if others else record


def _is_proven(record: Record) -> bool:
    return any(m.fit == Fit.VALUE for cell in record if cell.claim for m in cell.mentions)


def _without_namesakes(records: list[Record]) -> list[Record]:
    """Of records that differ in a key or a birth date, leave only those that are proven."""

    def keys(*some: Record) -> set[tuple[int, str]]:
        own = (c for c in chain(*some) if c.is_in(Trait.IN_KEY_FIELD) and not c.is_of_bystander)
        return {(c.words[0].column, c.text) for c in own}

    every = keys(*records)
    if len(every) == len({column for column, _ in every}):
        return records
    proven = keys(*filter(_is_proven, records))
    return [each for each in records if _is_proven(each) or not proven.isdisjoint(keys(each))]
