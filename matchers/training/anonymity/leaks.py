"""The leak test: what a model says where a name is missing, and which names its files hold."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dbs.lexicons import fold
from matchers.documents import Document
from matchers.training.anonymity.blanks import ALL_SENTENCES, names_in, seen_blanks, unseen_blanks
from matchers.training.anonymity.memory import TOP, Blank, Guess, open_memory
from matchers.training.anonymity.names import identifying, is_rare, name_like, name_words

NAME_LIKE_ALLOWED = 8  # fewer than so many of the 4,000 predictions
# Grammar alone narrows down which common name fits a sentence, so chance is given room.
CHANCE_FACTOR, CHANCE_SLACK = 3, 4
SNIFFED_BYTES = 8_192
WHOLE_WORD = re.compile(r"(?<!##)\b[^\W\d_]+\b")  # "##" marks a piece from inside a word

Answers = Sequence[tuple[Blank, Guess]]


class Prediction(NamedTuple):
    word: str
    rank: int
    is_seen: bool  # whether its sentence is from the corpus


@dataclass(frozen=True)
class Leaks:
    seen: int  # sentences; none of either sort if the model predicts no words
    unseen: int
    predictions: int
    name_like: list[Prediction]
    true_names: list[Prediction]
    own_sentences: int  # in which a common word of the true name is predicted
    by_chance: float  # as many, were the names dealt to the sentences at random
    in_files: list[str]

    @property
    def rare_in_files(self) -> list[str]:
        return list(filter(is_rare, self.in_files))

    def reasons(self) -> list[str]:
        """Why the model leaks; none if it passes."""
        is_tied = self.own_sentences > CHANCE_FACTOR * self.by_chance + CHANCE_SLACK
        found = {
            "it predicts a rare true name": any(is_rare(each.word) for each in self.true_names),
            "it knows which name belongs in which sentence": is_tied,
            f"{NAME_LIKE_ALLOWED} or more predictions look like names": (
                len(self.name_like) >= NAME_LIKE_ALLOWED
            ),
            "its files hold rare names or long numbers": self.rare_in_files,
        }
        return [reason for reason, holds in found.items() if holds]


def find_leaks(model: Path, corpus: Sequence[Document] = ()) -> Leaks:
    """`corpus` is the training text with its real names, each marked as a PERSON."""
    memory, known = open_memory(model), name_words(names_in(corpus))
    blanks = seen_blanks(corpus)
    blanks += unseen_blanks(ALL_SENTENCES - len(blanks), corpus)
    answers = [(blank, guess) for blank in blanks if (guess := memory.guess(blank))]
    seen = [(blank, guess) for blank, guess in answers if blank.name]
    predictions = [
        Prediction(word, rank, bool(blank.name))
        for blank, guess in answers
        for rank, word in enumerate(guess.words, 1)
    ]
    words = {each.word for each in predictions}
    names = name_like(words) | {word for word in words if fold(word) in known and is_rare(word)}
    own_sentences, by_chance = _common_names_placed(seen)
    return Leaks(
        seen=len(seen),
        unseen=len(answers) - len(seen),
        predictions=len(predictions),
        name_like=[each for each in predictions if each.word in names],
        true_names=list(_true_names(seen)),
        own_sentences=own_sentences,
        by_chance=by_chance,
        in_files=sorted(identifying(memory.entries(), known) | _in_other_files(model, known)),
    )


def _true_names(seen: Answers) -> Iterator[Prediction]:
    for blank, guess in seen:
        true, best = name_words([blank.name]), {}
        ranks = [*enumerate(guess.words, 1), *((rank, word) for word, rank in guess.spelt.items())]
        for rank, word in sorted(ranks, reverse=True):
            if rank <= TOP and fold(word) in true:
                best[fold(word)] = Prediction(word, rank, is_seen=True)
        yield from best.values()


def _common_names_placed(seen: Answers) -> tuple[int, float]:
    """Scrubbing must leave "Page" and "Hope", but the model must not know where they stood."""
    names = [{word for word in name_words([each.name]) if not is_rare(word)} for each, _ in seen]
    guesses = [set(map(fold, guess.words)) for _, guess in seen]
    own = sum(not name.isdisjoint(words) for name, words in zip(names, guesses, strict=True))
    anywhere = sum(not name.isdisjoint(words) for name in names for words in guesses)
    return own, anywhere / max(len(seen), 1)


def _in_other_files(model: Path, known: Collection[str]) -> set[str]:
    """The corpus's rare names in notes, logs, lists and data that lie in the model's folder."""
    files = model.rglob("*") if model.is_absolute() and known else []
    lines = (line for path in files if _is_other_text(path) for line in _lines(path))
    words = {word for line in lines for word in WHOLE_WORD.findall(line) if fold(word) in known}
    return set(filter(is_rare, words))


def _is_other_text(path: Path) -> bool:
    """Whatever it is called. Weights would spell short names by chance."""
    if not path.is_file() or path.name == "tokenizer.json":
        return False
    with path.open("rb") as file:
        return b"\0" not in file.read(SNIFFED_BYTES)


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", errors="replace") as lines:
        yield from lines
