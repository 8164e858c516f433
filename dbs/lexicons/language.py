"""The languages that we know: one folder of data each.

The core languages share their lexicons, which apply to all text. What an added language knows
applies only to passages in that language, so that adding one changes nothing for the others.
"""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

LANGUAGES_FOLDER = Path(__file__).with_name("languages")


class Origin(IntEnum):
    """What a word alone says of the language that it is in."""

    NONE = 0  # it may be of a core language, or is a name
    UNKNOWN = 1  # in lower case, and in none of our lists
    FOREIGN = 2  # common in another language, and rare in the core ones
    OTHER_SCRIPT = 3
    FILLER = 4  # of "lorem ipsum"


@dataclass(frozen=True, eq=False)
class Language:
    """The facts of a `language.toml`."""

    code: str
    countries: list[str]  # whose towns its documents name
    locales: list[str]  # Faker's, for names and towns
    core: bool = False
    inflects_whole_names: bool = False  # or only their last word
    possessives: Sequence[str] = ()  # endings that turn a name into "so-and-so's"
    wordfreq: str = ""  # its code in that library, if it is there
    frequent_words: int = 20_000  # how many of them have their frequency stored
    dictionary_words: int = 70_000  # how many of them get a vector in the tagger
    postcode: str = ""  # a regular expression
    phone: str = ""  # likewise, of a number that has neither a leading zero nor a label
    # For stand-ins, where Mimesis lists streets without their type, or in several words.
    street_prefix: str = ""
    street_suffix: str = ""

    @property
    def folder(self) -> Path:
        return LANGUAGES_FOLDER / self.code

    @property
    def is_trainable(self) -> bool:
        """Whether it has a grammar, and so a model can learn to read its prose."""
        return (self.folder / "grammar").is_dir()

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """Stay one object for each language, also when sent to another process."""
        return language_by_code, (self.code,)


def _read(path: Path) -> Language:
    return Language(path.parent.name, **tomllib.loads(path.read_text("utf-8")))


_FOUND = list(map(_read, sorted(LANGUAGES_FOLDER.glob("*/language.toml"))))
LANGUAGES = tuple(each for each in _FOUND if each.core)
ADDED_LANGUAGES = tuple(each for each in _FOUND if not each.core)
ALL_LANGUAGES = LANGUAGES + ADDED_LANGUAGES


def language_by_code(code: str) -> Language:
    for language in ALL_LANGUAGES:
        if language.code == code:
            return language
    raise ValueError(f"there is no language {code!r}")


def added_among(languages: Iterable[Language]) -> tuple[Language, ...]:
    return tuple(each for each in languages if not each.core)


def languages_of(code: str | None, default: Iterable[Language] = LANGUAGES) -> list[Language]:
    """Give the language with this code, if we know it, or the `default` ones for None."""
    return list(default) if code is None else [each for each in ALL_LANGUAGES if each.code == code]
