"""The sentences of the leak test: some from a model's own text, and some that it never saw."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from dbs.lexicons import LANGUAGES_FOLDER
from matchers.documents import Document
from matchers.training.anonymity.memory import Blank
from matchers.training.anonymity.names import name_words

SEEN, ALL_SENTENCES = 100, 200
REACH = 200  # characters on each side of a name
SENTENCE_END = re.compile(r"(?<=[^\W\d_]{5}[.!?])\s|\n\s*\n")  # a short word may be a title

Item = TypeVar("Item")


def names_in(documents: Iterable[Document]) -> set[str]:
    return {blank.name for document in documents for blank in _blanks(document)}


def seen_blanks(documents: Iterable[Document]) -> list[Blank]:
    """One for each name in turn, starting with those that recur most and so are learnt best."""
    by_name: dict[str, list[Blank]] = defaultdict(list)
    for document in documents:
        for blank in _blanks(document):
            by_name[blank.name].append(blank)
    commonest = sorted(by_name.values(), key=len, reverse=True)
    candidates = _in_turn([list(dict.fromkeys(blanks))[:SEEN] for blanks in commonest])
    return list(islice(filter(_is_fair, candidates), SEEN))


def unseen_blanks(count: int, documents: Sequence[Document] = ()) -> list[Blank]:
    """Built-in sentences: first those in the documents' languages, then the others in turn."""
    files = sorted(LANGUAGES_FOLDER.glob("*/blanks.txt"))
    sentences = {path.parent.name: path.read_text("utf-8").splitlines() for path in files}
    languages = Counter(each.language for each in documents if each.language in sentences)
    own = [sentences.pop(language) for language, _ in languages.most_common()]
    ordered = chain(_in_turn(own), _in_turn(list(sentences.values())))
    return [Blank(*sentence.split("{}")) for sentence in islice(ordered, count)]


def _blanks(document: Document) -> Iterator[Blank]:
    text = document.text
    for start, end, label in document.spans:
        if label == "PERSON":
            before = SENTENCE_END.split(text[max(0, start - REACH) : start])[-1]
            after = SENTENCE_END.split(text[end : end + REACH])[0]
            yield Blank(before, after, text[start:end])


def _is_fair(blank: Blank) -> bool:
    """To copy a name from the rest of the sentence is not to remember it."""
    own, around = name_words([blank.name]), name_words([blank.before, blank.after])
    return bool(own and around) and own.isdisjoint(around)


def _in_turn(lists: Sequence[Sequence[Item]]) -> Iterator[Item]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))
