"""Removes from a document's blocks every word that is not known to be the subject's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from extractors import Block, Place
from extractors.rewriting import Edit, merged
from extractors.rewriting.encoded import EncodedEditor
from matchers.people.words import folded, is_plain, name_words
from scanner.reading.file_name_detection import as_words
from scanner.reading.masking import FILE_ENDING, NAME_PIECES, OUR_NAME
from scanner.redaction.block_edits import searched_text
from scanner.redaction.cross_file_names import CrossFileNames
from scanner.redaction.data_subject import Fit, Subject, are_written_alike
from scanner.redaction.subject.foreign_keys import Link, linked_cells, links_from
from scanner.redaction.subject.mentions import (
    Mention,
    MentionsAt,
    identify,
    is_subjects,
    mentions_in,
    values_of,
)
from scanner.redaction.subject.prose import keep_prose
from scanner.redaction.subject.records import keep_records
from scanner.redaction.subject.words import Trait, Word, has, lines_of, words_of
from scanner.redaction.tokenising import compact
from scanner.redaction.value_detection import ValueDetector

REMOVED = "[REMOVED]"  # a text that opened with "<" would pass for XML
LONG_TABLE_CHARACTERS = 4_000  # a longer list of people is read only where it names the subject
KEY_LABELS = ("NATIONAL_ID", "CODE")
MAIN_PART = re.compile(r"(|body|headers|page|slide|table|records from line) ?\d*")
FILLED_CELL = re.compile(r"[^\t]+")


@dataclass
class Tally:
    """Notes what a copy kept and lost, for the officer who checks it."""

    mentions: int = 0  # of the subject, in what was kept
    removed_characters: int = 0
    is_all_theirs: bool = True  # each document that names them is about them alone
    is_unclear: bool = False  # something went that may be the subject's
    has_credentials: bool = False
    kept_values: set[str] = field(default_factory=set)  # compact
    links: set[Link] = field(default_factory=set)


@dataclass
class SubjectEditor:
    """An `Editor` that reads each member and sheet as a document of its own."""

    subject: Subject
    detector: ValueDetector
    other_files: CrossFileNames
    file_name: str
    is_confirmed: bool
    links: set[Link]  # that an earlier pass over the file has found
    tally: Tally = field(default_factory=Tally)

    def __call__(self, blocks: Iterable[Block]) -> Iterator[list[Edit]]:
        for _, document in groupby(blocks, lambda block: (block.place.members, block.place.sheet)):
            yield from self._edits(list(document))

    def may_show(self, name: str, is_sheet: bool = False) -> bool:
        """Tell whether a name has only everyday words or the subject's, and is about them."""
        text = as_words(FILE_ENDING.sub("", name))
        words = (w for w in NAME_PIECES.findall(text) if folded(w) not in self.subject.name_words)
        is_everyday = all(map(is_plain, words)) and not any(self._others_values(text))
        is_safe = is_everyday and (
            is_sheet or self.tally.is_all_theirs or self._names_subject(name)
        )
        return is_safe or bool(OUR_NAME.fullmatch(name))

    def _edits(self, blocks: list[Block]) -> Iterator[list[Edit]]:
        names = [*blocks[0].place.members, *filter(None, [blocks[0].place.sheet])]
        heading = blocks[0] if names and blocks[0].text.startswith("\n== ") else None
        words: defaultdict[int, list[Word]] = defaultdict(list)
        for word in self._judged([block for block in blocks if block is not heading], names):
            words[id(word.block)].append(word)
        kept = {key for key, own in words.items() if any(word.is_kept for word in own)}
        is_marked = not kept  # a run of removed blocks gets one mark, and a removed document none
        for block in blocks:
            if block is heading and kept:
                shown = (n if self.may_show(n, n == block.place.sheet) else REMOVED for n in names)
                yield [Edit(0, len(block.text), f"\n== {' / '.join(shown)} ==\n")]
            elif id(block) in kept:
                is_marked = False
                [encoded] = EncodedEditor(self._others_values)([block])
                yield merged(
                    [*self._removals(block, words[id(block)]), *self._secrets(block), *encoded]
                )
            else:
                needs_mark = not is_marked and block.headers is None and not block.place.hidden
                is_marked |= needs_mark
                self.tally.removed_characters += len(block.text.strip())
                yield [Edit(0, len(block.text), f"{REMOVED}\n" if needs_mark else "")]

    def _judged(self, blocks: list[Block], names: list[str]) -> list[Word]:
        """Read one document, and give its words, of which those that stay are marked."""
        is_named = any(map(self._names_subject, [self.file_name, *names]))
        linked = {id(block): set(linked_cells(block, self.links)) for block in blocks}
        naming = [linked[id(block)] or self._may_name_subject(block) for block in blocks]
        if not (is_named or any(naming)):
            return []
        read = [b for b, n in zip(blocks, naming, strict=True) if n or not self._is_long_list(b)]
        words, found, numbers = list[Word](), list[Mention](), dict[int, str]()
        for block in read:
            self.detector.add_other_files_names_in(block.text, self.other_files)
        for reading in self.detector.read_again(read):
            own = words_of(reading)
            words += own.values()
            found += mentions_in(reading, own, self.subject, self.detector.values)
            numbers |= {e.start: e.text for e in reading.entities if e.label in KEY_LABELS}
        keys = (word for word in words if word.at in linked[id(word.block)])
        found += (Mention([word], Fit.VALUE) for word in keys)
        identify(found, self.subject, is_named, self.is_confirmed)
        is_named_for_others = any(self._others_values(as_words("/".join(names))))
        is_shared = len(read) < len(blocks) or is_named_for_others
        mentions = {each.words[0]: each for each in found}
        if is_named or any(each.is_subject for each in found):
            self.tally.is_all_theirs &= _keep_parts(words, mentions, is_named, is_shared)
        of_others = [word for each in found if not each.is_subject for word in each.words]
        for word in words if self._is_namesakes(words, found, numbers) else of_others:
            word.is_kept = False
        self._count(words, mentions, is_named)
        return words

    def _is_namesakes(
        self, words: list[Word], found: list[Mention], numbers: dict[int, str]
    ) -> bool:
        """Tell whether what would stay has another number in the place of the subject's own."""
        if self.is_confirmed or any(each.fit == Fit.VALUE for each in found):
            return False
        kept = {numbers.get(word.start, "") for word in words if word.is_kept}
        own = self.subject.values
        return kept.isdisjoint(own) and are_written_alike(kept, own)

    def _may_name_subject(self, block: Block) -> bool:
        """Tell quickly. In a long table one word of their name is not enough, as many share it."""
        own = values_of(self.subject)
        if block.headers is None or len(block.text) <= LONG_TABLE_CHARACTERS:
            return bool(own.find(searched_text(block)))
        rows = ((row, own.find(row)) for row in block.text.splitlines())
        return any(
            len(found) > 1 or known.label != "PERSON" or len(name_words(row[start:end])) > 1
            for row, found in rows
            for start, end, known in found
        )

    def _is_long_list(self, block: Block) -> bool:
        is_long = block.headers is not None and len(block.text) > LONG_TABLE_CHARACTERS
        found = self.detector.values.find(searched_text(block)) if is_long else ()
        return any(each.known.label in ("PERSON", "EMAIL") for each in found)

    def _count(self, words: list[Word], mentions: MentionsAt, is_named: bool) -> None:
        tally = self.tally
        tally.mentions += is_named and any(word.is_kept for word in words)
        for word, mention in mentions.items():
            tally.mentions += word.is_kept
            tally.is_unclear |= mention.fit != Fit.NONE and not word.is_kept
        for before, line in pairwise([[], *lines_of(words)]):
            named = [word for word in line if word in mentions]
            if line[0].is_kept and any(word.is_kept and mentions[word].name for word in named):
                tally.links |= links_from(line)
            if has((word for word in line if not word.is_kept), Trait.PRIVATE):
                is_prose = line[0].block.headers is None and not line[0].block.fields
                near = line if named else [*before, *line]  # a nameless row may go on from theirs
                tally.is_unclear |= is_prose or any(word.is_kept for word in near)

    def _removals(self, block: Block, words: list[Word]) -> Iterator[Edit]:
        """Replace each run of removed words. A row or a field that keeps nothing leaves no line."""
        is_record = block.headers is not None or bool(block.fields)
        for line in lines_of(words) if is_record else [words]:
            for is_kept, run in groupby(line, lambda word: word.is_kept):
                own = list(run)
                start, end = own[0].at, own[-1].at + own[-1].end - own[-1].start
                text = block.text[start:end]
                if is_kept:
                    found = self.detector.values.find(text)
                    kept = (text[a:b] for a, b, known in found if known.label != "SECRET")
                    self.tally.kept_values.update(map(compact, kept))
                elif len(own) == len(line):
                    self.tally.removed_characters += len(text)
                    after = block.text.find("\n", end) + 1 or len(block.text)
                    yield Edit(block.text.rfind("\n", 0, start) + 1, after, "")
                elif any(map(str.isalnum, text)):
                    self.tally.removed_characters += len(text)
                    joins_lines = "\n" in text and block.text[end : end + 1] == " "
                    mark = FILLED_CELL.sub(REMOVED, text) if is_record else REMOVED
                    yield Edit(start, end + joins_lines, mark + "\n" * joins_lines)

    def _secrets(self, block: Block) -> Iterator[Edit]:
        for start, end, known in self.detector.values.find(searched_text(block)):
            if known.label == "SECRET":
                self.tally.has_credentials = True
                yield Edit(start, end, REMOVED)

    def _others_values(self, text: str) -> Iterator[Edit]:
        """Remove every value but the subject's, from text in which no sentence can be judged."""
        for start, end, _ in self.detector.values.find(text):
            if not is_subjects(text[start:end], self.subject):
                yield Edit(start, end, REMOVED)

    def _names_subject(self, name: str) -> bool:
        """Tell whether a file or sheet is called after the subject, in full or by their number."""
        text = as_words(FILE_ENDING.sub("", name))
        found = [(text[a:b], known.label) for a, b, known in values_of(self.subject).find(text)]
        own = name_words(" ".join(value for value, label in found if label == "PERSON"))
        is_full = bool(own) and self.subject.fit_of_name(own, None) == Fit.FULL
        is_keyed = any(label != "PERSON" and not value.isdigit() for value, label in found)
        is_sure = is_keyed or (is_full and (self.is_confirmed or not self.subject.has_namesake))
        return is_sure and not any(self._others_values(text))


def _keep_parts(words: list[Word], mentions: MentionsAt, is_named: bool, is_shared: bool) -> bool:
    """Judge the main text, then each footer or note, and tell if it is about the subject alone."""
    parts: dict[Place | None, list[Word]] = {None: []}
    for _, run in groupby(words, lambda word: id(word.block)):
        own = list(run)
        place = own[0].block.place
        is_main = not place.hidden and MAIN_PART.fullmatch(place.innermost)
        parts.setdefault(None if is_main else place, []).extend(own)
    is_theirs = is_named
    for part, own in parts.items():
        prose = keep_records(own, mentions)
        in_records = set(own).difference(prose)
        is_shared |= any(not mentions[word].is_subject for word in in_records & mentions.keys())
        if part is None:
            is_theirs = keep_prose(prose, mentions, is_named, is_shared)
        elif is_theirs or not mentions.keys().isdisjoint(prose):
            keep_prose(prose, mentions, is_theirs, not is_theirs)
    return is_theirs
