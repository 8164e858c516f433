"""The words in a CRF: its attributes spell out whole words and their first and last letters."""

import re
import struct
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import pycrfsuite

from dbs.lexicons import shipped
from matchers.tagger.crfsuite import AFFIX_LENGTHS, MODEL, CrfTagger, seal, write_trained
from matchers.training.anonymity.memory import Blank

SPELLING = re.compile(r"(?:-?\d is|starts|ends) (.+)")
WHOLE = " is "
TELLING_LETTERS = max(AFFIX_LENGTHS)  # shorter affixes are shared by too many words to name one

# CRFsuite's file: where its tables start, a table of strings, and one weight.
OFFSETS, STRINGS, FEATURE = struct.Struct("<28x3I"), struct.Struct("<16x2I"), struct.Struct("<3Id")
FEATURES_COUNT, FEATURES_START, STRING_START = 8, 12, 8

Feature = tuple[bool, str, str]  # whether it is a transition; the attribute or tag; the next tag


class CrfMemory:
    def __init__(self, folder: Path) -> None:
        CrfTagger(folder)  # refuses a damaged file
        model = (folder / MODEL).read_bytes()
        self._weights = {each: FEATURE.unpack_from(model, at)[-1] for each, at in _features(model)}

    def entries(self) -> Collection[str]:
        """An affix counts as a word if a list has it as a name."""
        given_names, surnames = shipped("given_names"), shipped("surnames")
        words = {_spelt(each) for each in self._weights if WHOLE in each[1]}
        affixes = set(map(_spelt, self._weights))
        return (words | {each for each in affixes if each in given_names or each in surnames}) - {
            ""
        }

    def save_without(self, entries: Collection[str], out: Path) -> None:
        affixes = (
            each for key in entries for each in (key[:TELLING_LETTERS], key[-TELLING_LETTERS:])
        )
        gone = {*entries, *affixes}
        kept = {each: weight for each, weight in self._weights.items() if _spelt(each) not in gone}
        _write_skeleton(kept, out / MODEL)
        model = bytearray((out / MODEL).read_bytes())
        for feature, at in list(_features(bytes(model))):
            FEATURE.pack_into(model, at, *FEATURE.unpack_from(model, at)[:-1], kept.get(feature, 0))
        (out / MODEL).write_bytes(model)
        seal(out)

    def guess(self, blank: Blank) -> None:
        return None


def _spelt(feature: Feature) -> str:
    found = SPELLING.fullmatch(feature[1])
    is_whole = WHOLE in feature[1]
    return found[1] if found and (is_whole or len(found[1]) >= TELLING_LETTERS) else ""


def _write_skeleton(features: Collection[Feature], path: Path) -> None:
    """A model with these features and any weights: the library writes only what it trains.

    It drops a weight that stays zero, so the examples are uneven enough to move each one.
    """
    trainer = pycrfsuite.Trainer(params={"max_iterations": 1}, verbose=False)
    attributes: dict[str, list[str]] = defaultdict(list)
    for is_transition, source, tag in features:
        if is_transition:
            trainer.append([{}, {}], [source, tag])
        else:
            attributes[tag].append(source)
    for number, (tag, names) in enumerate(attributes.items(), 1):
        trainer.append([dict.fromkeys(names, 2.0**-number)], [tag])
        trainer.append([{}, {}], [tag, tag])
    write_trained(trainer, path)


def _features(model: bytes) -> Iterator[tuple[Feature, int]]:
    """Each feature, and where in the file it lies."""
    table, *string_tables = OFFSETS.unpack_from(model)
    tags, attributes = (_strings(model, start) for start in string_tables)
    (count,) = struct.unpack_from("<I", model, table + FEATURES_COUNT)
    for number in range(count):
        at = table + FEATURES_START + number * FEATURE.size
        is_transition, source, tag, _ = FEATURE.unpack_from(model, at)
        yield (bool(is_transition), (tags if is_transition else attributes)[source], tags[tag]), at


def _strings(model: bytes, table: int) -> list[str]:
    count, index = STRINGS.unpack_from(model, table)
    records = struct.unpack_from(f"<{count}I", model, table + index)
    starts = (table + record + STRING_START for record in records)
    return [model[start : model.index(0, start)].decode() for start in starts]
