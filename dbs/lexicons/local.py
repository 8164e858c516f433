"""What is needed to write in a language: its names as they are spelt, its months and endings."""

import json
import tomllib
from dataclasses import dataclass, field
from functools import cache

from dbs.lexicons.folding import fold
from dbs.lexicons.language import ALL_LANGUAGES, Language

NAMES_FILE, WRITING_FILE = "names.json", "writing.toml"
# The languages in which stand-ins can be written.
WRITTEN_LANGUAGES = tuple(
    language
    for language in ALL_LANGUAGES
    if all((language.folder / name).exists() for name in (NAMES_FILE, WRITING_FILE))
)


@dataclass(frozen=True)
class Local:
    genders: dict[str, str]  # "m" or "f", by folded given name
    # To draw from: usual enough to look real, too rare to be met in many documents.
    given_names: dict[str, list[str]]  # by gender
    surnames: list[str]  # a man's
    streets: list[str]
    towns: list[str]
    months: list[str]
    honorifics: dict[str, list[str]]  # by gender
    words_that_are_names: list[str]
    personal_papers: list[str]
    feminine: dict[str, str] = field(default_factory=dict)

    def womans(self, surname: str) -> str:
        """
        >>> from dbs.lexicons import LANGUAGES
        >>> [local(LANGUAGES[0]).womans(name) for name in ("Hájek", "Černý", "cerny")]
        ['Hájková', 'Černá', 'cerná']
        """
        for spelt in (str, fold):
            for ending in sorted(filter(None, self.feminine), key=len, reverse=True):
                if surname.endswith(spelt(ending)):
                    return surname[: -len(ending)] + self.feminine[ending]
        return surname + self.feminine.get("", "")


@cache
def local(language: Language) -> Local:
    names = json.loads((language.folder / NAMES_FILE).read_bytes())
    genders = {name: gender for gender, listed in names.pop("genders").items() for name in listed}
    writing = tomllib.loads((language.folder / WRITING_FILE).read_text("utf-8"))
    return Local(genders, **names, **writing)
