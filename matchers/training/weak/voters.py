"""Who votes: the tagger, the patterns, the databases, and the user's lists and functions."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from zlib import crc32

import numpy as np

from matchers.arrays import Indexes
from matchers.declarations.shorthand import SIGN
from matchers.detector import Detector
from matchers.documents import Span
from matchers.engine import Matcher
from matchers.entities import match_all
from matchers.labels import TAGGED_LABELS
from matchers.roster import Roster
from matchers.training.weak.guesses import IDENTIFYING
from matchers.training.weak.rules import FAMILIES, RULES
from matchers.training.weak.votes import ABSTAIN, CLASSES, NO_ENTITY, Choices, Run, Votes
from matchers.training.weak.words import EVERYDAY_WORD, SINGLED_OUT
from matchers.vertical import Vertical

SCAN, TAGGER, PATTERNS = "tagger and matchers", "tagger", "patterns"
# Their matchers take in every keyword, and leave it to ownership to drop most.
KEYWORD_LABELS = ("HEALTH", "MATTER", "GENDER", "TITLE")
SURE_OF_NO_ENTITY = 0.9
PLAIN = CLASSES.index(NO_ENTITY)

Function = Callable[[str], Iterable[Span]]


@dataclass(frozen=True)
class Voters:
    detector: Detector  # if it is without its tagger, nothing that votes has seen the tagger
    own_matchers: Mapping[str, Matcher] = field(default_factory=dict)
    functions: Mapping[str, Function] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """In the order of their columns. The first finds what a scan would."""
        taggers = [] if TAGGER in self.detector.without else [SCAN, TAGGER]
        return [*taggers, PATTERNS, *RULES, *self.own_matchers, *self.functions]

    def vote(self, text: str) -> Votes:
        seen = self.detector.vertical(text, Roster())
        untagged = replace(self.detector, without=[TAGGER]).vertical(text, Roster())
        taggers = [] if TAGGER in self.detector.without else [self._scanned(seen), []]
        rules = [runs for family in FAMILIES for runs in _in_turn(family.values(), untagged)]
        own = [_in_turn([matcher], seen)[0] for matcher in self.own_matchers.values()]
        own += (
            [(seen.words.within(start, end), label) for start, end, label in function(text)]
            for function in self.functions.values()
        )
        patterns = self._scanned(untagged)
        ours = [*taggers, patterns, *rules]
        votes = Votes.of([*ours, *own], _names(untagged))
        if taggers:
            votes.choices[:, 1], votes.opens[:, 1] = _of_tagger(seen), seen.tags.begins >= 0.5
            # Where the tagger is in doubt, the rules decide.
            scanned, tagged = votes.choices.T[:2]
            scanned[(scanned == ABSTAIN) & (tagged == PLAIN)] = PLAIN
        our_choices, is_plain = votes.choices[:, : len(ours)], untagged.where(EVERYDAY_WORD | SIGN)
        for run, label in patterns:
            if label not in TAGGED_LABELS:  # a name in an e-mail address is no entity of its own
                our_choices[run, -len(rules) :], votes.names[run] = ABSTAIN, 0
        for run, label in chain(patterns, *own):
            # Our voters are no answer to a pattern, or to what only the user knows.
            answers = our_choices[run]
            if label == NO_ENTITY and not np.isin(answers[:, 0], IDENTIFYING).any():
                answers[answers != PLAIN], votes.names[run] = ABSTAIN, 0
            elif label != NO_ENTITY and not is_plain[run].all():
                answers[answers == PLAIN] = ABSTAIN
        return votes

    def _scanned(self, vertical: Vertical) -> list[Run]:
        ours = (each for each in self.detector.matchers if each not in self.own_matchers.values())
        runs = chain.from_iterable(_in_turn(ours, vertical))
        return [(run, label) for run, label in runs if label not in KEYWORD_LABELS]


def _in_turn(matchers: Iterable[Matcher], vertical: Vertical) -> list[list[Run]]:
    """What each matcher finds among the words that those before it left."""
    found: dict[Matcher, list[Run]] = {matcher: [] for matcher in matchers}
    for each in match_all(found, vertical):
        if (label := each.matcher.label) in CLASSES:
            runs = map(slice, each.spans.firsts, each.spans.lasts + 1)
            found[each.matcher].extend((run, label) for run in runs)
    return list(found.values())


def _names(vertical: Vertical) -> Indexes:
    hashes = np.array([crc32(key.encode(errors="replace")) for key in vertical.words.keys], np.intp)
    return hashes[vertical.words.numbers] * vertical.where(SINGLED_OUT)


def _of_tagger(vertical: Vertical) -> Choices:
    table = np.stack([vertical.likelihood(label) for label in CLASSES], axis=1)
    is_nothing = 1 - table.sum(axis=1) >= SURE_OF_NO_ENTITY
    return np.select(
        [table.max(axis=1) >= 0.5, is_nothing],
        [table.argmax(axis=1), PLAIN],
        ABSTAIN,
    ).astype(np.uint8)
