"""Conditions that depend on the text's language, and on the word lists of its `cues.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from dbs.lexicons import LANGUAGES_FOLDER, Standing, fold
from matchers.bits import Bits, pack
from matchers.conditions import UNIT_STARTS, Condition, Frequent, Inside
from matchers.language import LanguageVotes
from matchers.lexical import NAME_LEXICONS
from matchers.vertical import Vertical
from matchers.word_list import WordList

CUES = {
    file.parent.name: tomllib.loads(file.read_text("utf-8"))
    for file in sorted(LANGUAGES_FOLDER.glob("*/cues.toml"))
}
ENGLISH = "en"


class InLanguage(Condition):
    """The whole text is in it. One in no language of ours counts as English."""

    code: str

    def holds(self, vertical: Vertical) -> Bits:
        votes = LanguageVotes()
        votes.add(vertical)
        return vertical.all if (votes.winner() or ENGLISH) == self.code else 0


_LANGUAGES = [InLanguage(code) for code in CUES]


class Cue(Condition):
    """In this list of the text's own language or, if it is `borrowed`, of English."""

    name: str
    borrowed: bool = False

    def holds(self, vertical: Vertical) -> Bits:
        own = next(filter(vertical.bits, _LANGUAGES), InLanguage(ENGLISH)).code
        whole, stems, endings = _forms(self.name, own, ENGLISH if self.borrowed else own)
        keys = vertical.words.keys if stems or endings else ()
        like = {key for key in keys if key.startswith(stems) or key.endswith(endings)}
        return vertical.words.among(whole | like)


_MAY_BE_INFLECTED = Cue("case_endings") & ~(Frequent(4.3) & UNIT_STARTS["sentence"])


class Named(Condition):
    """Like `Listed`, but with no other language's cases: the English "None" is not of "Non"."""

    lexicon: str
    standing: Standing = Standing.RARE

    def holds(self, vertical: Vertical) -> Bits:
        column, entries = NAME_LEXICONS.index(self.lexicon), vertical.entries
        is_listed = pack(entries["listed"][:, column] >= self.standing)
        is_inflected = pack(entries["listed_base"][:, column] >= self.standing)
        return is_listed | is_inflected & vertical.bits(_MAY_BE_INFLECTED)


def known(name: str, *more: str) -> Condition:
    """In a name that this list has in any language, however it is inflected."""
    names = (
        entry.replace("_", " ") for lists in CUES.values() for entry in lists.get(name, "").split()
    )
    return Inside(WordList(name, [*names, *more]))


def countries() -> list[str]:
    """Give their names in the core languages, as the `phonenumbers` library has them."""
    return Path(__file__).with_name("countries.txt").read_text("utf-8").splitlines()


@cache
def _forms(name: str, *languages: str) -> tuple[set[str], tuple[str, ...], tuple[str, ...]]:
    """Whole words, stems and endings."""
    entries = [fold(entry) for each in languages for entry in CUES[each].get(name, "").split()]
    return (
        set(entries),
        tuple(entry[:-1] for entry in entries if entry.endswith("*")),
        tuple(entry[1:] for entry in entries if entry.startswith("*")),
    )
