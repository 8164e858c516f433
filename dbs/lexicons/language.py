"""The languages that we know: one folder of data each."""

import tomllib
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

LANGUAGES_FOLDER = Path(__file__).with_name("languages")


class Origin(IntEnum):
    """What a word alone says of the language that it is in."""

    NONE = 0  # it may be ours, or is a name
    UNKNOWN = 1  # in lower case, and in none of our lists
    FOREIGN = 2  # common in another language, and rare in ours
    OTHER_SCRIPT = 3
    FILLER = 4  # of "lorem ipsum"


@dataclass(frozen=True)
class Language:
    code: str
    countries: tuple[str, ...]  # whose towns its documents name
    locales: tuple[str, ...]  # Faker's, for names and towns
    inflects_whole_names: bool  # or only their last word

    @property
    def folder(self) -> Path:
        return LANGUAGES_FOLDER / self.code


def _read(path: Path) -> Language:
    facts = tomllib.loads(path.read_text("utf-8"))
    countries, locales = tuple(facts["countries"]), tuple(facts["locales"])
    return Language(path.parent.name, countries, locales, facts["inflects_whole_names"])


LANGUAGES = tuple(map(_read, sorted(LANGUAGES_FOLDER.glob("*/language.toml"))))


def languages_of(code: str | None) -> list[Language]:
    """Give the language with this code, if we know it, or all of them for None."""
    return [language for language in LANGUAGES if code in (None, language.code)]
