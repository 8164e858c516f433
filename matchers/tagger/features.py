"""What the network is told of a word. Training and scanning share it."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from dbs.lexicons import Standing, fold_all, keyword_bit
from matchers.characters import code_points, skeleton
from matchers.lexical import NAME_LEXICONS, Entries, Shape

HEAD_CHARACTERS, TAIL_CHARACTERS = 9, 7
WORD_CHARACTERS = HEAD_CHARACTERS + TAIL_CHARACTERS
NOT_ASCII = 128
CHARACTERS = 2 * NOT_ASCII
WORD_BUCKETS = 2**15
# Only everyday words get a vector of their own, so that rare names are not learnt by heart.
EVERYDAY_FREQUENCY = 38
FREQUENCY_STEPS = (1, 25, 30, 35, 40, 45, 50, 60)
STANDINGS = (Standing.RARE, Standing.COMMON)
KEYWORD_CLASSES = (
    "job", "health", "title", "honorific", "month", "legal_form", "organisation", "care_unit",
    "street", "gender", "private_role", "work_role", "name", "name_label", "greeting", "address",
    "person_code", "reference", "currency",
)  # fmt: skip
LISTING_FEATURES = 2 * len(NAME_LEXICONS) * len(STANDINGS) + len(KEYWORD_CLASSES)
LEXICAL_FEATURES = LISTING_FEATURES + len(FREQUENCY_STEPS) + len(Shape)


def word_features(words: Sequence[str], entries: Entries) -> dict[str, NDArray[Any]]:
    """The encoder's inputs, by name, with a row for each word."""
    frequency = entries["frequency"]
    standings = np.hstack([entries["listed"], entries["listed_base"]])
    keywords = np.bitwise_or.reduce(entries["keywords_by_language"], axis=1, keepdims=True)
    lexical = [
        *(standings >= standing for standing in STANDINGS),
        keywords & np.array(list(map(keyword_bit, KEYWORD_CLASSES)), np.uint64) > 0,
        frequency[:, None] >= FREQUENCY_STEPS,
        entries["shape"][:, None] == np.arange(len(Shape)),
    ]
    hashes = np.array([crc32(key.encode()) for key in fold_all(words)], np.int64)
    return {
        "characters": _characters(words),
        "buckets": np.where(frequency >= EVERYDAY_FREQUENCY, 1 + hashes % (WORD_BUCKETS - 1), 0),
        "lexical": np.hstack(lexical).astype(np.float32),
    }


def _characters(words: Sequence[str]) -> NDArray[np.int64]:
    """Each character as its nearest ASCII, and whether it was ASCII. Long words lose the middle."""
    padded = "".join(
        word.ljust(WORD_CHARACTERS, "\0")
        if len(word) <= WORD_CHARACTERS
        else word[:HEAD_CHARACTERS] + word[-TAIL_CHARACTERS:]
        for word in words
    )
    plain = np.frombuffer(skeleton(padded), np.uint8).astype(np.int64)
    return (plain + NOT_ASCII * (code_points(padded) >= NOT_ASCII)).reshape(-1, WORD_CHARACTERS)
