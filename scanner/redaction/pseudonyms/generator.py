"""Chooses the stand-in for any value of one file, by the value's label."""

from random import Random

from dbs.lexicons import Language
from dbs.lexicons.local import local
from matchers.dictation import in_figures
from matchers.people.gender_and_case import NameParser
from scanner.canonical_forms import canonical
from scanner.keys import Key
from scanner.redaction.known_values import KnownValues
from scanner.redaction.pseudonyms import addresses, dates
from scanner.redaction.pseudonyms.keyed_random import in_layout_of, keyed_random, scrambled
from scanner.redaction.pseudonyms.names import NamePseudonyms
from scanner.redaction.pseudonyms.numbers import number_stand_in
from scanner.redaction.tokenising import compact, in_case_of

ATTEMPTS = 6
NUMBERS = ("PHONE", "NATIONAL_ID", "COMPANY_ID", "IBAN", "BANK_ACCOUNT", "CARD", "CODE")


class PseudonymGenerator:
    """Draws the stand-ins of one file, avoiding the values that the file really holds."""

    def __init__(
        self, values: KnownValues, parser: NameParser, language: Language, key: Key
    ) -> None:
        self._values, self._language, self._key = values, language, key
        self._local, self._shift = local(language), dates.shift_of(key)
        self._names = NamePseudonyms(parser, language, key, self._is_original)
        self._month_first = any(
            label == "DATE" and dates.MONTH_FIRST.match(text) for label, text in values.mentions
        )

    def stand_in(self, label: str, kind: str, value: str) -> str | None:
        """Return a stand-in, or None where none is harmless, as for an age or a job title."""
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
        return bool(self._values.find(text))

    def _draw(self, label: str, kind: str, value: str, attempt: int) -> str | None:
        def random_for(part: str) -> Random:
            return keyed_random(self._key, compact(part), attempt)

        if label == "ADDRESS":
            return addresses.address_stand_in(value, self._local, random_for)
        if label == "LOCATION":
            return in_case_of(value, random_for(value).choice(self._local.towns))
        rng = keyed_random(self._key, canonical(label, value), attempt)
        match label:
            case "ORG":
                return " & ".join(rng.sample(self._local.surnames, 2))
            case "EMAIL":
                domain = addresses.domain_stand_in(self._local, random_for(value.partition("@")[2]))
                return addresses.email_stand_in(value, domain, self._names.stand_in, rng)
            case "URL":
                return f"https://{addresses.domain_stand_in(self._local, rng)}/"
            case "IP":
                return "10." + ".".join(str(rng.randrange(1, 255)) for _ in range(3))
            case "SECRET":
                return in_layout_of(scrambled(compact(value), rng), value)
        if label not in NUMBERS:
            return None
        return number_stand_in(label, kind, in_figures(value), rng, self._shift)
