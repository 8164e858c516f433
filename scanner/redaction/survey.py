"""Finds the values of one file that are to be removed."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from extractors import Block, Gap, text_blocks
from matchers.declarations.codes import NUMBER
from matchers.entities import Entity
from matchers.language import LanguageVotes
from scanner.detection import load_detector
from scanner.reading.locations import FILE_ENDING
from scanner.reading.names import OF_NO_ONE_IN_PARTICULAR, as_words, name_entities
from scanner.reading.plain_words import is_plain
from scanner.redaction.likely_codes import with_likely_codes
from scanner.redaction.originals import NEIGHBOUR_REACH, Originals
from scanner.redaction.path_words import mere_words, names_among
from scanner.redaction.profiles import is_removed
from scanner.redaction.stand_ins.dates import days_meant
from scanner.redaction.tokens import TOKEN, WORD
from scanner.settings import Adjustment, Allowed, Settings
from scanner.workers.pace import Pace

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


def leaning_to_recall(settings: Settings) -> Settings:
    """With no allow-list, and a lower bar for the tagger."""
    adjust = dict(settings.adjust)
    for name, parts in DOUBTFUL.items():
        stated = adjust.get(name, Adjustment())
        wider = {
            part: f"({getattr(stated, part) or 'usual'}) | {more}" for part, more in parts.items()
        }
        adjust[name] = stated.model_copy(update=wider)
    return settings.model_copy(update={"allow": Allowed(), "adjust": adjust})


class Survey:
    def __init__(self, settings: Settings, removed: Collection[str], pace: Pace) -> None:
        self.originals = Originals()
        self.votes = LanguageVotes()
        self.name_detector = load_detector(settings)
        numbers = [NUMBER] if "NUMBER" in removed else []
        matchers = (*with_likely_codes(self.name_detector.matchers), *numbers)
        self._detector = replace(self.name_detector, matchers=matchers)
        self._removed, self._pace = removed, pace
        self._words: set[str] = set()
        self._names: set[str] = set()
        self._dates: set[str] = set()  # that stay, unless they turn out to be someone's birth date

    def read(self, blocks: Iterable[Block]) -> None:
        for reading in self._detector.read(blocks):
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
                self.originals.learn(entity.label, entity.kind, entity.text, *around)
            # In a table, addresses of mail would outvote the headers.
            self.votes.add(reading.vertical, ignored=reading.vertical.found.values())
            self._pace.progressed()

    def match_birth_dates(self) -> None:
        """One may recur in another form, with nothing beside it to say what it is."""
        mentions = self.originals.mentions
        births = [text for (_, text), kind in mentions.items() if kind == BIRTH_DATE]
        days = {day for text in births for day in days_meant(text)} if self._dates else set()
        for text in sorted(self._dates) if days else ():
            if not days.isdisjoint(days_meant(text)):
                self.originals.learn("DATE", BIRTH_DATE, text)

    def read_if_new(self, block: Block) -> None:
        """A copy may have parts that extraction passes by."""
        if not self._words.issuperset(block.text.split()):
            self.read([block])

    def with_names_read(self, items: Iterable[Block | Gap]) -> Iterator[Block | Gap]:
        for item in items:
            for name in (*item.place.members, item.place.sheet):
                self.read_name(name)
            yield item

    def read_name(self, name: str) -> None:
        """Of a file, folder, member or sheet, where the tagger has little to go by."""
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
        mere = mere_words(words)
        for entity in filter(self._is_removed, entities):
            is_ordinary = all(word in mere or is_plain(word) for word in WORD.findall(entity.text))
            if entity.label != "PERSON" or not is_ordinary:
                self.originals.learn(entity.label, entity.kind, entity.text)
        for person in names_among(words, mere):
            self.originals.learn("PERSON", "", person)

    def _is_removed(self, entity: Entity) -> bool:
        return is_removed(entity.label, entity.kind, self._removed)
