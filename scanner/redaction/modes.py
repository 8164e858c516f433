"""The ways in which a value can be replaced."""

from enum import StrEnum


class Mode(StrEnum):
    TAG = "tag"  # <PERSON-1>
    MASK = "mask"  # *****
    PSEUDONYM = "pseudonym"  # a realistic stand-in, as a tagger's corpus needs
    LABEL = "label"  # PERSON, as a language model's corpus needs
