"""A stand-in for any value of one file."""

from random import Random

from dbs.lexicons import Language
from dbs.lexicons.local import local
from matchers.dictation import in_figures
from matchers.people.gender_and_case import NameParser
from scanner.keys import Key
from scanner.reading.values import canonical
from scanner.redaction.originals import Originals
from scanner.redaction.stand_ins import dates, places
from scanner.redaction.stand_ins.drawing import chance, poured, scrambled
from scanner.redaction.stand_ins.names import Names
from scanner.redaction.stand_ins.numbers import number_stand_in
from scanner.redaction.tokens import compact, in_case_of

ATTEMPTS = 6
NUMBERS = ("PHONE", "NATIONAL_ID", "COMPANY_ID", "IBAN", "BANK_ACCOUNT", "CARD", "CODE")


class Pseudonyms:
    def __init__(
        self, originals: Originals, parser: NameParser, language: Language, key: Key
    ) -> None:
        self._originals, self._language, self._key = originals, language, key
        self._local, self._shift = local(language), dates.shift_of(key)
        self._names = Names(parser, language, key, self._is_original)
        self._month_first = any(
            label == "DATE" and dates.MONTH_FIRST.match(text) for label, text in originals.mentions
        )

    def stand_in(self, label: str, kind: str, value: str) -> str | None:
        """None for what has no harmless stand-in, as an age, a dose or a job title."""
        if label == "PERSON":
            return self._names.stand_in(value) or None
        if label == "DATE":  # it must keep its distance to the others, even if it lands on one
            return dates.shifted(value, self._shift, self._language, self._month_first)
        for attempt in range(ATTEMPTS):
            drawn = self._draw(label, kind, value, attempt)
            if drawn is None or not self._is_original(drawn):
                return drawn
        return drawn if compact(drawn or "") != compact(value) else None

    def _is_original(self, text: str) -> bool:
        return bool(self._originals.find(text))

    def _draw(self, label: str, kind: str, value: str, attempt: int) -> str | None:
        def chance_for(part: str) -> Random:
            return chance(self._key, compact(part), attempt)

        if label == "ADDRESS":
            return places.address_stand_in(value, self._local, chance_for)
        if label == "LOCATION":
            return in_case_of(value, chance_for(value).choice(self._local.towns))
        rng = chance(self._key, canonical(label, value), attempt)
        match label:
            case "ORG":
                return " & ".join(rng.sample(self._local.surnames, 2))
            case "EMAIL":
                domain = places.domain_stand_in(self._local, chance_for(value.partition("@")[2]))
                return places.email_stand_in(value, domain, self._names.stand_in, rng)
            case "URL":
                return f"https://{places.domain_stand_in(self._local, rng)}/"
            case "IP":
                return "10." + ".".join(str(rng.randrange(1, 255)) for _ in range(3))
            case "SECRET":
                return poured(scrambled(compact(value), rng), value)
        if label not in NUMBERS:
            return None
        return number_stand_in(label, kind, in_figures(value), rng, self._shift)
