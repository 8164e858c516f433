"""Memory-mapped static tries of given names, surnames, places, keywords and word frequencies."""

from dbs.lexicons.folding import INVISIBLE, fold, fold_all, phrase_key
from dbs.lexicons.inflection import base_forms, inflect
from dbs.lexicons.keywords import classes_of, keyword_classes
from dbs.lexicons.language import (
    ADDED_LANGUAGES,
    ALL_LANGUAGES,
    LANGUAGES,
    LANGUAGES_FOLDER,
    Language,
)
from dbs.lexicons.lexicon import TRIES_FOLDER, Lexicon, Standing, shipped

__all__ = [
    "ADDED_LANGUAGES",
    "ALL_LANGUAGES",
    "INVISIBLE",
    "LANGUAGES",
    "LANGUAGES_FOLDER",
    "TRIES_FOLDER",
    "Language",
    "Lexicon",
    "Standing",
    "base_forms",
    "classes_of",
    "fold",
    "fold_all",
    "inflect",
    "keyword_classes",
    "phrase_key",
    "shipped",
]
