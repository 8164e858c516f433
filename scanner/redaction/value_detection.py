"""Finds the values of one file that are to be removed."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from operator import attrgetter

from extractors import Block, Gap, Status, text_blocks
from extractors.rewriting import Edit, apply_edits
from matchers.declarations.codes import NUMBER
from matchers.detector import Reading
from matchers.entities import Entity
from matchers.language import LanguageVotes
from matchers.people.inflection import stems
from matchers.people.words import WORD, folded, frequency, is_given_name, is_plain
from scanner.detection import load_detector
from scanner.reading.file_name_detection import OF_NO_ONE_IN_PARTICULAR, as_words, name_entities
from scanner.reading.language_check import LanguageCheck
from scanner.reading.masking import FILE_ENDING
from scanner.reading.throttle import Pace
from scanner.redaction.cross_file_names import RARE, CrossFileNames, NameMatch
from scanner.redaction.known_values import NEIGHBOUR_REACH, KnownValues
from scanner.redaction.likely_codes import with_likely_codes
from scanner.redaction.modes_and_profiles import is_removed
from scanner.redaction.names_in_paths import names_among, ordinary_words_among
from scanner.redaction.pseudonyms.dates import days_meant
from scanner.redaction.tokenising import TOKEN
from scanner.settings import Adjustment, Allowed, Settings

# What else the matchers accept. A word too many costs less than a name left in.
_DOUBTFUL_NAME = """
    ~Keyword('title honorific') & ~Frequent(4.2) & (
        Tagged('PERSON', 0.15) & Shaped('capitalised')
        | Tagged('PERSON', 0.05) & Listed('given_names') & Longer(2)
    )"""
DOUBTFUL = {
    "person": {
        "pivot": _DOUBTFUL_NAME,
        "grow": _DOUBTFUL_NAME,
        "valid": f"Contains({_DOUBTFUL_NAME})",
    },
    "address": {
        "valid": "Contains(Tagged('ADDRESS', 0.35) & Shaped('digits'))"
        " & Contains(Tagged('ADDRESS', 0.35) & Shaped('capitalised'))"
    },
    "code": {
        "pivot": "Tagged('CODE', 0.2) & ~(InTable() & Shaped('digits') & ~Longer(7))",  # a figure
        "grow": "Tagged('CODE', 0.1)",
    },
}
DATE_IN_NAME = re.compile(r"(?<!\d)(?:\d{8}|\d{1,4}[-._]\d\d?[-._]\d{1,4})(?!\d)")
BIRTH_DATE = "date_of_birth"
SURE_ALONE = 0.8  # the confidence that a name of one word needs


def favouring_recall(settings: Settings) -> Settings:
    """Give these settings with no allow-list, and with a lower bar for the tagger."""
    adjust = dict(settings.adjust)
    for name, parts in DOUBTFUL.items():
        stated = adjust.get(name, Adjustment())
        wider = {
            part: f"({getattr(stated, part) or 'usual'}) | {more}" for part, more in parts.items()
        }
        adjust[name] = stated.model_copy(update=wider)
    return settings.model_copy(update={"allow": Allowed(), "adjust": adjust})


@dataclass
class DetectedValues:
    """Holds what the first pass found in a file. It waits, encrypted, for the second pass."""

    values: KnownValues = field(default_factory=KnownValues)
    votes: LanguageVotes = field(default_factory=LanguageVotes)
    words: set[str] = field(default_factory=set)  # all that was read, cut at white space
    names_read: set[str] = field(default_factory=set)  # of files, folders, members and sheets
    # Folded words that stand in the names of places and firms, or in dates.
    other_names: set[str] = field(default_factory=set)
    status: Status = Status.FAILED
    caution: str | None = None  # why names may have been missed: a language that is not known
    version: str | None = None  # of the file that was read


class ValueDetector:
    """Learns the values to remove from one file, from its text, its names and other files."""

    def __init__(
        self, settings: Settings, removed: Collection[str], pace: Pace, detected: DetectedValues
    ) -> None:
        self.values, self.votes = detected.values, detected.votes
        self.sure_names: set[str] = set()  # enough so to be removed from other files too
        self.name_detector = load_detector(settings)
        numbers = [NUMBER] if "NUMBER" in removed else []
        matchers = (*with_likely_codes(self.name_detector.matchers), *numbers)
        self._detector = replace(self.name_detector, matchers=matchers)
        self._removed, self._pace = removed, pace
        self._words, self._names = detected.words, detected.names_read
        self._other_names = detected.other_names
        self._dates: set[str] = set()  # that stay, unless they turn out to be someone's birth date

    def read(self, blocks: Iterable[Block], check: LanguageCheck | None = None) -> None:
        for reading in self._detector.read(blocks):
            if check:
                check.add(reading)
            window = reading.window
            text = "".join(block.text for block in window.passages)
            self._words.update(text.split())
            self._dates.update(each.text for each in reading.entities if each.kind == "full_date")
            for entity in filter(self._is_removed, reading.entities):
                start, end = entity.start - window.offset, entity.end - window.offset
                around = (
                    text[max(0, start - NEIGHBOUR_REACH) : start],
                    text[end : end + NEIGHBOUR_REACH],
                )
                self.values.learn(entity.label, entity.kind, entity.text, *around)
            self.sure_names.update(each.text for each in reading.entities if _is_sure_name(each))
            for entity in filter(_is_other_name, reading.entities):
                self._other_names.update(map(folded, WORD.findall(entity.text)))
            # In a table, addresses of mail would outvote the headers.
            self.votes.add(reading.vertical, ignored=reading.vertical.found.values())
            self._pace.progressed()

    def read_again(self, blocks: Iterable[Block]) -> Iterator[Reading[Block]]:
        """Read text whose values are known already, for the places and the words around them."""
        for reading in self._detector.read(blocks):
            self._pace.progressed()
            yield reading

    def add_other_files_names(self, others: CrossFileNames) -> None:
        """Learn the names of other files that are among the words read."""
        text = "\t".join(chain(self._words, map(as_words, self._names)))
        full_names = " ".join(name for name in self.values.names() if " " in name)
        in_full = {stem for word in WORD.findall(full_names) for stem in stems(folded(word))}

        def is_bare_surname(word: str) -> bool:
            """Tell whether this is only a surname, whose full name another file may know."""
            key = folded(word)
            return " " not in word and not is_given_name(key) and in_full.isdisjoint(stems(key))

        self._add_names(
            each
            for each in set(others.mentions(text, self.values.has))
            if is_bare_surname(each.written) or not self._is_found(each.written)
        )

    def add_other_files_names_in(self, text: str, others: CrossFileNames) -> None:
        """Learn other files' names in running text, which shows those made of ordinary words."""
        mentions = set(others.mentions(text, self.values.has))
        self._add_names(each for each in mentions if not self._is_found(each.written))

    def _add_names(self, mentions: Iterable[NameMatch]) -> None:
        for written, found, stands_for in sorted(mentions, key=attrgetter("written")):
            if folded(written) in self._other_names and frequency(folded(written)) >= RARE:
                continue  # the town of Lund, whoever is called so elsewhere
            # In lower case it would take every "will" with Will Green.
            self.values.learn("PERSON", "", written.title())
            if stands_for:
                self.values.user_names[folded(written)] = stands_for
            for word in (stands_for or written).split():
                self.values.from_other_files.setdefault(folded(word), found)

    def _is_found(self, text: str) -> bool:
        if self.values.has(text):
            return True
        rest = apply_edits(
            text, (Edit(*occurrence[:2], "") for occurrence in self.values.find(text))
        )
        return not WORD.search(rest)

    def match_birth_dates(self) -> None:
        """Learn the dates that are a known birth date in another form, with no cue beside them."""
        mentions = self.values.mentions
        births = [text for (_, text), kind in mentions.items() if kind == BIRTH_DATE]
        days = {day for text in births for day in days_meant(text)} if self._dates else set()
        for text in sorted(self._dates) if days else ():
            if not days.isdisjoint(days_meant(text)):
                self.values.learn("DATE", BIRTH_DATE, text)

    def read_if_new(self, block: Block) -> None:
        """Read a block of the copy that extraction did not give. Records never hold new text."""
        if not block.fields and not self._words.issuperset(block.text.split()):
            self.read([block])

    def with_names_read(self, items: Iterable[Block | Gap]) -> Iterator[Block | Gap]:
        for item in items:
            for name in (*item.place.members, item.place.sheet):
                self.read_name(name)
            yield item

    def read_name(self, name: str) -> None:
        """Read the name of a file, folder, member or sheet, where the tagger has little context."""
        if not name or name in self._names:
            return
        self._names.add(name)
        entities = name_entities(name, self.name_detector)
        text = as_words(FILE_ENDING.sub("", name))
        self._dates.update(DATE_IN_NAME.findall(name))
        if not OF_NO_ONE_IN_PARTICULAR.isdisjoint(self._removed):
            readings = self._detector.read(text_blocks(text))
            entities += (e for each in readings for e in each.entities if e.label != "PERSON")
        words = TOKEN.findall(text)
        ordinary = ordinary_words_among(words)
        for entity in filter(self._is_removed, entities):
            are_ordinary = all(
                word in ordinary or is_plain(word) for word in WORD.findall(entity.text)
            )
            if entity.label != "PERSON" or not are_ordinary:
                self.values.learn(entity.label, entity.kind, entity.text)
                if _is_sure_name(entity) and " " in entity.text:
                    self.sure_names.add(entity.text)
        for person in names_among(words, ordinary):
            self.values.learn("PERSON", "", person)

    def _is_removed(self, entity: Entity) -> bool:
        return is_removed(entity.label, entity.kind, self._removed)


def _is_sure_name(entity: Entity) -> bool:
    return entity.label == "PERSON" and (" " in entity.text or entity.confidence >= SURE_ALONE)


def _is_other_name(entity: Entity) -> bool:
    """Tell whether it surely names no person. A firm of one word is often a surname."""
    return entity.label in ("LOCATION", "DATE") or (entity.label == "ORG" and " " in entity.text)
