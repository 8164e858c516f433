"""Finds the text in a file's free space, and tells it from copies of what is still in use."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

MAX_LIVE_VALUES, MAX_RECOVERED_VALUES = 4_000_000, 500_000  # past these, a copy may be read again
MIN_TELLING_NUMBER = 1_000_000  # smaller ones are keys and counters
MIN_PLAIN_CHARACTERS = 9
SURE_LENGTH = 32  # noise is never printable for so long

_WIDE = rb"(?:[\t\n\r -~\xa0-\xff]\0|[\0-\xff][\x01\x03\x04]|[\x10-\x26]\x20){9,}"
_WIDE_BIG = rb"(?:\0[\t\n\r -~\xa0-\xff]|[\x01\x03\x04][\0-\xff]|\x20[\x10-\x26]){9,}"
_RUNS = {
    "utf-8": re.compile(rb"(?:[\t\n\r -~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){9,}+"),
    "utf-16-le": re.compile(_WIDE + b"+"),
    "utf-16-be": re.compile(_WIDE_BIG + b"+"),
}
_STRAY_ENDS = re.compile(r"\A.{1,3}?(?=[A-ZÀ-Þ][a-z])|\A\D{1,2}|\D\Z")
_KEY_BYTES, _SLOTS = 8, 1_048_573
_PLAIN = re.compile(r"[a-z\d ]", re.ASCII)


class KnownValues:
    """Hashes of the values read so far. A store leaves copies of live data when it moves them."""

    def __init__(self) -> None:
        self._live = array("q")
        self._sorted: NDArray[np.int64] | None = None
        self._recovered: set[int] = set()

    def note(self, values: Sequence[object]) -> None:
        """Remembers live values, all of which must come before `adds_to` is asked."""
        if len(self._live) < MAX_LIVE_VALUES:
            self._live.extend(_hashes(values))

    def adds_to(self, values: Sequence[object]) -> bool:
        """Whether any of the values is not known yet. All of them then are."""
        if self._sorted is None:
            self._sorted = np.frombuffer(self._live, np.int64)
            self._sorted.sort()
        live = self._sorted
        new = [
            key
            for key in _hashes(values)
            if key not in self._recovered and key not in live[live.searchsorted(key) :][:1]
        ]
        if len(self._recovered) < MAX_RECOVERED_VALUES:
            self._recovered.update(new)
        return bool(new)


def _hashes(values: Sequence[object]) -> list[int]:
    return [
        hash(value)
        for value in values
        if value and not (isinstance(value, int | float) and abs(value) < MIN_TELLING_NUMBER)
    ]


def text_runs(data: bytes, encoding: str) -> Iterator[str]:
    """The stretches that are text in UTF-8 or UTF-16, and too like language to be chance.

    >>> list(text_runs(b"\\0\\7Jana Mala, Brno\\xff\\1]Q$^Zx#~Kq|W\\2", "utf-8"))
    ['Jana Mala, Brno']
    """
    for run in _RUNS[encoding].finditer(data):
        text = run[0].decode(encoding, "ignore").strip()
        plain = len(_PLAIN.findall(text))
        is_prose = len(text) >= SURE_LENGTH and " " in text
        if is_prose or (plain >= MIN_PLAIN_CHARACTERS and 2 * plain > len(text)):
            yield text


def not_within(fragments: Iterable[str], texts: Iterable[str]) -> list[str]:
    """The fragments that are no part of any text. Time grows with the texts' length alone.

    A stray byte or two of the lost structure may stand at a fragment's ends.

    >>> not_within(["#ana Mala, Brno", "Petr Maly, Brno"], ["Mrs Jana Mala, Brno"])
    ['Petr Maly, Brno']
    """
    cores = {fragment: _STRAY_ENDS.sub("", fragment).encode() for fragment in fragments}
    sought = {core for core in cores.values() if len(core) >= _KEY_BYTES}
    lengths: dict[bytes, set[int]] = {}
    for core in sought:
        lengths.setdefault(core[:_KEY_BYTES], set()).add(len(core))
    may_start = np.zeros(_SLOTS, bool)
    may_start[_slots(b"".join(lengths).ljust(_KEY_BYTES))[::_KEY_BYTES]] = True
    found: set[bytes] = set()
    for text in texts if sought else ():
        data = text.encode(errors="replace").ljust(_KEY_BYTES)
        for start in np.flatnonzero(may_start[_slots(data)]).tolist():
            sizes = lengths.get(data[start : start + _KEY_BYTES], ())
            found |= sought.intersection(data[start : start + size] for size in sizes)
    return [fragment for fragment, core in cores.items() if core not in found]


def _slots(data: bytes) -> NDArray[np.uint64]:
    """A hash of the eight bytes at each position."""
    keys = np.ndarray(len(data) - _KEY_BYTES + 1, np.uint64, data, strides=(1,))
    slots: NDArray[np.uint64] = keys % np.uint64(_SLOTS)
    return slots
