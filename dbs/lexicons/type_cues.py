"""The words that tell a type of document, from `document_types.toml` here and in each language.

Each file has a table for each type, and one named `none` for what only looks like one, such as a
policy or a quotation. Each key of a table lists cues, with commas between them:

- `titles` count in a heading. `*vertrag` is any word that ends so.
- `labels` count as the name of a field, column or section.
- `phrases` count anywhere.

`leave/holiday pay` is one cue that has two forms. Case and diacritics play no part.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from dbs.lexicons.folding import fold
from dbs.lexicons.language import LANGUAGES_FOLDER

SHARED_FILE = Path(__file__).with_name("document_types.toml")
TITLE, LABEL, PHRASE = "titles", "labels", "phrases"
NO_TYPE = "none"
WORD_IN_ITS_FORMS = re.compile(r"[\w/]+|\S")


class Cue(NamedTuple):
    type: str
    role: str  # TITLE, LABEL or PHRASE


@dataclass
class TypeCues:
    """Holds the cues of all languages, since a form or a table may mix them."""

    by_words: dict[tuple[str, ...], set[Cue]] = field(default_factory=lambda: defaultdict(set))
    # How many words the cues have that start with a word, from most to fewest.
    lengths: dict[str, list[int]] = field(default_factory=dict)
    by_ending: dict[str, Cue] = field(default_factory=dict)

    def find(self, keys: Sequence[str]) -> Iterator[tuple[int, int, set[Cue]]]:
        """Give the start, end and meanings of the longest cue at each place in folded words."""
        end = 0
        for start, lengths in enumerate(map(self.lengths.get, keys)):
            if lengths and start >= end:
                for length in lengths:
                    if cues := self.by_words.get(words := tuple(keys[start : start + length])):
                        end = start + len(words)
                        yield start, end, cues
                        break

    def titles(self, keys: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Give the start, end and type of each title in folded words, compounds included.

        >>> list(type_cues().titles(["mietvertrag", "oder", "arbeitsvertrag"]))
        [(0, 1, 'contract'), (2, 3, 'employment_contract')]
        """
        found = {start: (end, cues) for start, end, cues in self.find(keys)}
        endings = tuple(self.by_ending)
        for start, key in enumerate(keys):
            if start not in found and key.endswith(endings):
                found[start] = start + 1, {c for e, c in self.by_ending.items() if key.endswith(e)}
        for start, (end, cues) in sorted(found.items()):
            yield from ((start, end, cue.type) for cue in sorted(cues) if cue.role == TITLE)


@cache
def type_cues() -> TypeCues:
    cues, lengths = TypeCues(), defaultdict(set)
    for cue, entry in _entries():
        if entry.startswith("*"):
            cues.by_ending[entry[1:]] = cue
            continue
        for words in product(*(word.split("/") for word in WORD_IN_ITS_FORMS.findall(entry))):
            cues.by_words[words].add(cue)
            lengths[words[0]].add(len(words))
    cues.lengths = {word: sorted(each, reverse=True) for word, each in lengths.items()}
    return cues


def _entries() -> Iterator[tuple[Cue, str]]:
    for path in [SHARED_FILE, *LANGUAGES_FOLDER.glob(f"*/{SHARED_FILE.name}")]:
        for type_, table in tomllib.loads(path.read_text("utf-8")).items():
            for role, listed in table.items():
                cue = Cue(type_, role)
                yield from ((cue, entry.strip()) for entry in fold(listed).split(","))
