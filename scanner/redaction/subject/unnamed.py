"""Finds where a sentence turns to someone whom it does not name, such as "the night porter".

No list has every word for a person. So a clause that opens with an article counts as someone
else's too, unless its noun is known to be a thing.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

from scanner.redaction.subject.sentences import Sentence
from scanner.redaction.subject.words import PEOPLE, PRONOUNS, Trait, Word, has

NOUN_PHRASE = 3  # words after an article, or between "as" and a job
SHORTEST_STATEMENT = 2  # words in lower case after a noun; with fewer, a short line is a job title


def about_unnamed(sentence: Sentence, is_subjects_role: Callable[[Word], bool]) -> list[Word]:
    """Give the words from the first clause about such a person to the end of the sentence.

    If the words before that clause refer to nobody, they may be about that person too.
    """
    words, start = sentence.text[len(sentence.label) :], 0
    named = {word for mention in sentence.mentions for word in mention.words}
    named |= {
        word for word, following in pairwise(words) if following in named and word.traits & PEOPLE
    }
    named.update(word for word in words if word.traits & PEOPLE and is_subjects_role(word))
    known = named.union(word for word in words if word.traits & PRONOUNS)
    first_known = next((n for n, word in enumerate(words) if word in known), len(words))
    for clause in _clauses(words):
        is_after_name = bool(start) and words[start - 1] in named and clause[0].text == ","
        nouns = [n for n, word in enumerate(clause) if word.traits & PEOPLE and word not in named]
        is_anchored = has(clause, Trait.SPEAKER | Trait.ADDRESSEE) or not named.isdisjoint(clause)
        if any(
            _is_another(clause, n, sentence.is_heading, is_after_name, first_known < start + n)
            for n in nouns
        ) or (_opens_with_unknown_noun(clause) and not (is_anchored or sentence.is_heading)):
            return words[start:] if first_known < start else words
        start += len(clause)
    return []


def _clauses(words: list[Word]) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words:
        is_joint = word.text == "," or word.traits & (Trait.CONJUNCTION | Trait.SUBORDINATOR)
        if is_joint and clause:
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _opens_with_unknown_noun(clause: list[Word]) -> bool:
    """Tell "the porter" from "the salary". After "and", a noun is more often an object."""
    is_joined = bool(clause) and (clause[0].text == "," or has(clause[:1], Trait.SUBORDINATOR))
    words = [word for word in clause[is_joined:] if word.text.isalnum()]
    is_known = has(words[1 : NOUN_PHRASE + 1], Trait.THING | Trait.ROLE)
    return has(words[:1], Trait.ARTICLE) and not (is_known or has(words[1:2], Trait.PRIVATE))


def _is_another(
    clause: list[Word], at: int, is_heading: bool, is_after_name: bool, is_after_known: bool
) -> bool:
    """Tell a noun that brings in a person from one that gives the job of someone who is known."""
    before = clause[max(0, at - NOUN_PHRASE) : at]
    if has([clause[at]], Trait.RELATIVE):
        return True
    if is_heading and sum(word.text.islower() for word in clause[at + 1 :]) < SHORTEST_STATEMENT:
        return False
    if has([clause[at]], Trait.CARER) and (at > NOUN_PHRASE or is_after_known):
        return at <= NOUN_PHRASE and has(before, Trait.SUBORDINATOR)
    is_definite = has(before, Trait.ARTICLE) and not has(before, Trait.INDEFINITE)
    is_job = (
        has(before, Trait.CAPACITY)
        or (has(before, Trait.COPULA) and is_after_known)
        or (is_after_name and at <= NOUN_PHRASE)
    )
    return is_definite or not is_job
