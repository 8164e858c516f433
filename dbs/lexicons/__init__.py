"""Memory-mapped static tries of given names, surnames, places, keywords and word frequencies."""

from dbs.lexicons.folding import INVISIBLE, fold, fold_all, phrase_key
from dbs.lexicons.inflection import base_forms, inflect
from dbs.lexicons.keywords import keyword_bit, keyword_classes, keyword_flags
from dbs.lexicons.language import LANGUAGES, LANGUAGES_FOLDER, Language
from dbs.lexicons.lexicon import TRIES_FOLDER, Lexicon, Standing, shipped

__all__ = [
    "INVISIBLE",
    "LANGUAGES",
    "LANGUAGES_FOLDER",
    "TRIES_FOLDER",
    "Language",
    "Lexicon",
    "Standing",
    "base_forms",
    "fold",
    "fold_all",
    "inflect",
    "keyword_bit",
    "keyword_classes",
    "keyword_flags",
    "phrase_key",
    "shipped",
]
