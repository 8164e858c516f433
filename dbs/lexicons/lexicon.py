"""A lexicon: a static trie of folded keys, and beside it an array with a value for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import accumulate, repeat
from pathlib import Path
from typing import Any, Self

import marisa_trie
import numpy as np
from numpy.typing import DTypeLike, NDArray

TRIES_FOLDER = Path(__file__).with_name("tries")


class Standing(IntEnum):
    """The value of a name or a place."""

    UNLISTED = 0
    RARE = 1
    COMMON = 2


STANDINGS = tuple(Standing)


@dataclass(frozen=True)
class Lexicon:
    trie: marisa_trie.Trie
    values: NDArray[Any]  # by key number; the last row is zero and stands for "not listed"
    _mapped: NDArray[np.uint8] | None = None  # the trie's bytes, which it does not keep alive

    @classmethod
    def build(cls, entries: Mapping[str, Any], dtype: DTypeLike = np.uint8) -> Self:
        # A phrase's first words are keys too, with a space after them: see `continues`.
        openings = {
            opening
            for key in entries
            for opening in accumulate(f"{word} " for word in key.split(" ")[:-1])
        }
        trie = marisa_trie.Trie(sorted({*entries, *openings}))
        listed = np.array(list(entries.values()), dtype)
        values = np.zeros((len(trie) + 1, *listed.shape[1:]), dtype)
        values[[trie[key] for key in entries]] = listed
        return cls(trie, values)

    @classmethod
    def open(cls, stem: Path) -> Self:
        # The library is given no path, since on Windows it would open it by its ANSI name.
        mapped = np.memmap(stem.with_suffix(".marisa"), mode="r")
        values = np.asarray(np.load(stem.with_suffix(".npy"), mmap_mode="r"))
        return cls(marisa_trie.Trie().map(mapped), values, mapped)

    def save(self, stem: Path) -> None:
        stem.parent.mkdir(exist_ok=True)
        for ending in (".marisa", ".npy"):  # writing over a file would crash whoever has it mapped
            stem.with_suffix(ending).unlink(missing_ok=True)
        stem.with_suffix(".marisa").write_bytes(self.trie.tobytes())
        np.save(stem.with_suffix(".npy"), self.values)

    def look_up(self, keys: Sequence[str]) -> NDArray[Any]:
        """Each key's value, or zero."""
        numbers = np.fromiter(map(self.trie.get, keys, repeat(-1)), np.intp, len(keys))
        return self.values.take(numbers, axis=0)

    def __contains__(self, key: str) -> bool:
        return key in self.trie

    def value(self, key: str) -> Any:
        return self.values[self.trie.get(key, -1)]

    def standing(self, key: str) -> Standing:
        """The value of a name or a place."""
        return STANDINGS[int(self.values.item(self.trie.get(key, -1)))]

    def continues(self, key: str) -> bool:
        """Whether a longer phrase starts with these words."""
        return f"{key} " in self.trie


@cache
def shipped(name: str) -> Lexicon:
    """One of `given_names`, `surnames`, `places`, `keywords`, `frequencies` and so on."""
    return Lexicon.open(TRIES_FOLDER / name)
