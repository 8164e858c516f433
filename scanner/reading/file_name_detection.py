"""Finds personal data in the name of a file or member, such as "Jan_Novak-850101_1233.pdf"."""

import re
from unicodedata import normalize

from dbs.lexicons import fold
from dbs.lexicons.names import name_standing
from extractors import text_blocks
from matchers.declarations import MATCHERS
from matchers.detector import Detector
from matchers.entities import Entity, Whose
from matchers.people.words import is_given_name, is_plain
from scanner.reading.masking import FILE_ENDING, NAME_PIECES

LETTER = r"[^\W\d_]"
BETWEEN_WORDS = re.compile(
    rf"_|%20|(?<={LETTER})[-.+]|[-.](?={LETTER})|(?<=[a-zß-ÿ]{{2}})(?=[A-Z\d])"
)
# A name cannot hold the slash of a birth number, so people write another sign.
SPLIT_NUMBER = re.compile(r"(?<=\d{6}) (?=\d{4}\b)")
RECENT_DATE_AND_NUMBER = re.compile(r"(20)?[0-3]\d{5}-\d{4}")
DIGITS_OF_A_NUMBER = 6
OF_NO_ONE_IN_PARTICULAR = {"DATE", "TIME", "AGE", "ORG", "LOCATION", "JOB_TITLE", "TITLE", "GENDER"}


def name_entities(name: str, detector: Detector) -> list[Entity]:
    stem = FILE_ENDING.sub("", normalize("NFC", name))  # macOS writes accents apart
    has_own_matchers = len(detector.matchers) > len(MATCHERS)
    if not has_own_matchers and not _may_be_personal(stem):
        return []
    text = as_words(stem)
    entities = _read(text, detector)
    # Scans, backups and invoices are named by date and time or number, just as an ID is written.
    if not any(entity.label == "PERSON" for entity in entities):
        entities = [each for each in entities if not RECENT_DATE_AND_NUMBER.fullmatch(each.text)]
    elif SPLIT_NUMBER.search(text):
        entities = _read(SPLIT_NUMBER.sub("-", text), detector)
    if has_own_matchers and text != stem:  # the user's patterns may count on the signs
        shipped_kinds = {matcher.kind for matcher in MATCHERS}
        as_written = _read(stem.replace("_", " "), detector)
        own = [entity for entity in as_written if entity.kind not in shipped_kinds]
        found = {as_words(entity.text) for entity in own}
        entities = [entity for entity in entities if as_words(entity.text) not in found] + own
    return entities


def as_words(stem: str) -> str:
    """Rewrite a name as text that the detector can read, with blanks between its words.

    >>> as_words("hr/JanNovak-850101_1233"), as_words("to_jan.novak@mail.example")
    ('hr\\nJan Novak 850101 1233', 'to jan.novak@mail.example')
    """
    spaced = stem.replace("_", " ") if "@" in stem else BETWEEN_WORDS.sub(" ", stem)
    return spaced.replace("/", "\n")


def _may_be_personal(stem: str) -> bool:
    """Tell whether a name is worth detection, which costs as much as for a small file."""
    if "@" in stem or sum(map(str.isdigit, stem)) >= DIGITS_OF_A_NUMBER:
        return True
    return bool(_name_words(stem))


def _name_words(text: str) -> list[str]:
    words = (word for word in NAME_PIECES.findall(text) if len(word) > 2 and word.isalpha())
    return [fold(word) for word in words if name_standing(fold(word)) and not is_plain(word)]


def _is_doubtful_person(entity: Entity) -> bool:
    """Tell whether the lexicons fail to confirm a name. With little context, the tagger errs."""
    if entity.label != "PERSON":
        return False
    keys = _name_words(entity.text)
    has_given_name = any(map(is_given_name, keys))
    return len(keys) < 2 and not (has_given_name and " " in entity.text)


def _read(text: str, detector: Detector) -> list[Entity]:
    return [
        entity._replace(whose=Whose.NOBODY, cue="", person="")
        if _is_doubtful_person(entity)
        else entity
        for reading in detector.read(text_blocks(text))
        for entity in reading.entities
        if entity.label not in OF_NO_ONE_IN_PARTICULAR or entity.kind == "date_of_birth"
    ]
