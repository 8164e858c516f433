"""A set of words as one integer, in which bit n stands for word n.

Python combines thousands of words in the time that NumPy takes to be called, so conditions cost
little on a long text and next to nothing on a short one. In the examples, the first word is on
the right.
"""

import numpy as np

from matchers.arrays import Indexes, Mask

Bits = int

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def pack(mask: Mask) -> Bits:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def pack_places(places: Indexes, count: int) -> Bits:
    mask = np.zeros(count, np.bool_)
    mask[places] = True
    return pack(mask)


def unpack(bits: Bits, count: int) -> Mask:
    packed = np.frombuffer(bits.to_bytes(-(-count // 8), "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


def pick(sets: list[Bits], places: Indexes, count: int) -> Mask:
    """By place and set, whether the set has the word there."""
    size = -(-count // 8)
    packed = np.frombuffer(b"".join([bits.to_bytes(size, "little") for bits in sets]), np.uint8)
    picked: Indexes = packed.reshape(len(sets), size)[:, places >> 3] >> (places & 7) & 1
    return picked.T.astype(np.bool_)


def mirrored(bits: Bits, count: int) -> Bits:
    """The same words, counted from the end.

    >>> f"{mirrored(0b00011, 5):05b}"
    '11000'
    """
    backwards = bits.to_bytes(-(-count // 8), "little").translate(_MIRRORED_BYTES)
    return int.from_bytes(backwards, "big") >> -count % 8


def widened(bits: Bits, width: int) -> Bits:
    """Each word and those after it, `width` in all.

    >>> f"{widened(0b100001, 3):b}"
    '11100111'
    """
    reached = 1
    while reached < width:
        step = min(reached, width - reached)
        bits |= bits << step
        reached += step
    return bits if width > 0 else 0


def spread(bits: Bits, passing: Bits) -> Bits:
    """Each word and those after it, up to and including the first that is not `passing`.

    In an addition, the carry runs through a row of ones in just this way.

    >>> f"{spread(0b000010, 0b110111):06b}"
    '001110'
    """
    return bits | (passing + (bits & passing)) ^ passing
