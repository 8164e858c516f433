"""Makes stand-ins for names, a word at a time, so that a surname alone still fits the full name."""

import re
from collections.abc import Callable
from itertools import filterfalse

from dbs.lexicons import Language, fold, inflect
from dbs.lexicons.local import local
from matchers.people.gender_and_case import (
    POSSESSIVE,
    NameParser,
    NamePart,
    ParsedName,
    is_womans_surname,
)
from scanner.keys import Key
from scanner.redaction.pseudonyms.keyed_random import keyed_random
from scanner.redaction.tokenising import in_case_of

CHOICES = 8
MOST_ATTEMPTS = 40
PARTICLES = re.compile(r"[^\W_]+[ _-]?")  # and whatever else stands between the parts


class NamePseudonyms:
    """Replaces the names of one file, and keeps their gender, case and family."""

    def __init__(
        self, parser: NameParser, language: Language, key: Key, is_original: Callable[[str], bool]
    ) -> None:
        self._parser, self._language, self._key = parser, language, key
        self._local, self._is_original = local(language), is_original
        self._drawn: dict[tuple[str, str], str] = {}
        self._surnames_taken: set[str] = set()

    def stand_in(self, mention: str) -> str:
        name, fullest = self._parser.parse(mention), self._parser.fullest(mention)
        written, done = "", 0
        for part in name.parts:
            word = (
                self._word(part, name.gender)
                if len(part.base) > 1
                else self._initial(part, fullest)
            )
            written += PARTICLES.sub("", mention[done : part.start])
            written += in_case_of(mention[part.start : part.end], word)
            done = part.end
        rest = mention[done:]
        return written + (rest if POSSESSIVE.fullmatch(rest) else PARTICLES.sub("", rest)).rstrip()

    def _word(self, part: NamePart, gender: str) -> str:
        if not part.is_surname:
            word = self._given_name(part.base, gender)
        else:
            is_hers = gender == "f" and is_womans_surname(part.base, self._language)
            family = part.base if is_hers else fold(self._local.womans(part.base))
            word = self._surname(family)
            word = self._local.womans(word) if gender == "f" else word
        return inflect(word, self._language, gender, part.case) if part.case else word

    def _initial(self, part: NamePart, fullest: ParsedName) -> str:
        for whole in fullest.parts:
            if len(whole.base) > 1 and whole.base[0] == part.base and not whole.is_surname:
                return self._word(whole, fullest.gender)[0]
        initials = [name[0] for name in self._local.surnames if fold(name[0]) != part.base]
        return keyed_random(self._key, "initial", part.base).choice(initials)

    def _given_name(self, base: str, gender: str) -> str:
        """Return the key's first choice that the file does not have, if there is such a choice."""
        if (gender, base) not in self._drawn:
            names = keyed_random(self._key, gender, base).sample(
                self._local.given_names[gender], CHOICES
            )
            others = [name for name in names if fold(name) != base]
            self._drawn[gender, base] = next(filterfalse(self._is_original, others), others[0])
        return self._drawn[gender, base]

    def _surname(self, family: str) -> str:
        """Return the key's first choice that the file neither has nor gave to another family."""
        if ("", family) not in self._drawn:
            rng, names = keyed_random(self._key, "surname", family), self._local.surnames
            for attempt in range(MOST_ATTEMPTS):
                name = rng.choice(names)
                if attempt >= CHOICES:  # of two names spliced there is no shortage
                    name = rng.choice(names)[: rng.randint(3, 5)] + name[len(name) // 2 :]
                forms = name, self._local.womans(name)
                if name not in self._surnames_taken and not any(map(self._is_original, forms)):
                    break
            self._drawn["", family] = name
            self._surnames_taken.add(name)
        return self._drawn["", family]
