"""The check digits of personal numbers that python-stdnum lacks. Each takes the compact form."""

from collections.abc import Iterable
from itertools import cycle

from stdnum import luhn
from stdnum.dk import cpr


def has_danish_check_digit(number: str) -> bool:
    """Some of the numbers issued since 2007 have none.

    >>> has_danish_check_digit("2110625629"), has_danish_check_digit("2110625628")
    (True, False)
    """
    return cpr.checksum(number) == 0


def is_german_pension_number(number: str) -> bool:
    """
    >>> is_german_pension_number("65170839J003"), is_german_pension_number("65170839J004")
    (True, False)
    """
    return _has_german_check_digit(number, (2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1))


def is_german_health_number(number: str) -> bool:
    """
    >>> is_german_health_number("A123456780"), is_german_health_number("A123456781")
    (True, False)
    """
    return _has_german_check_digit(number, cycle((1, 2)))


def is_spanish_social_security_number(number: str) -> bool:
    """A serial below ten million joins its province without the leading zero.

    >>> list(map(is_spanish_social_security_number, ("281234567840", "281234567841")))
    [True, False]
    """
    stems = (number[:10], number[:2] + number[2:10].removeprefix("0"))
    return any(int(stem) % 97 == int(number[10:]) for stem in stems)


def is_portuguese_social_security_number(number: str) -> bool:
    """
    >>> list(map(is_portuguese_social_security_number, ("11234567892", "11234567893")))
    [True, False]
    """
    return 9 - sum(_weighted(number, (29, 23, 19, 17, 13, 11, 7, 5, 3, 2))) % 10 == int(number[-1])


def is_hungarian_social_security_number(number: str) -> bool:
    """
    >>> list(map(is_hungarian_social_security_number, ("123456788", "123456787")))
    [True, False]
    """
    return sum(_weighted(number, cycle((3, 7)))) % 10 == int(number[-1])


def is_hungarian_tax_number(number: str) -> bool:
    """
    >>> is_hungarian_tax_number("8071592153"), is_hungarian_tax_number("8071592154")
    (True, False)
    """
    return sum(_weighted(number, range(1, 10))) % 11 == int(number[-1])


def is_luxembourg_number(number: str) -> bool:
    """The first of its two check digits is Luhn's.

    >>> is_luxembourg_number("1893120105732"), is_luxembourg_number("1893120105742")
    (True, False)
    """
    return luhn.is_valid(number[:-1])


def _has_german_check_digit(number: str, weights: Iterable[int]) -> bool:
    """A letter counts as its two-digit place in the alphabet, and a product as its digits' sum."""
    figures = "".join(each if each.isdigit() else f"{int(each, 36) - 9:02}" for each in number)
    total = sum(sum(divmod(product, 10)) for product in _weighted(figures, weights))
    return total % 10 == int(number[-1])


def _weighted(number: str, weights: Iterable[int]) -> list[int]:
    """Multiply each digit but the last by its weight."""
    return [int(digit) * weight for digit, weight in zip(number[:-1], weights, strict=False)]
