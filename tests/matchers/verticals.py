"""Verticals and findings for tests."""

from matchers.roster import Roster
from matchers.vertical import build_vertical
from scanner import find_entities


def untagged(text):
    return build_vertical(text, None, Roster(), without=["tagger"])


def words_where(condition, text):
    vertical = untagged(text)
    return [
        word
        for word, holds in zip(vertical.words.forms, vertical.where(condition), strict=True)
        if holds
    ]


def texts_of(label, text):
    """The entities of a label or kind, by the shipped model."""
    return [entity.text for entity in find_entities(text) if label in (entity.label, entity.kind)]
