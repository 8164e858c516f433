"""What a secret looks like."""

import re
from collections.abc import Callable

import numpy as np

from matchers.bits import Bits, pack_places
from matchers.checks import Check, Spans
from matchers.declarations.secrets.stand_ins import is_stand_in

IDENTIFIER = re.compile(r"[a-z_$][\w.]*")
# A value that is cut at its first blank or quote shows only how an expression starts.
OPENS_EXPRESSION = re.compile(r"[<{\[(%]|[*&)]*[\w.:$>-]+[(\[]|\d>")
SOMETHING_ELSE = re.compile(
    r"""
    \d{1,4}[./-]\d\d?[./-]\d{1,4}(T.*)? | v?\d+(\.\d+)+              # a date or a version
    | (\d:)?\d+(\.\d+)+[+~-][\w.+~-]+                                # a package's version
    | \d+\+?-?(?-i:[a-z]{3,})s | \d+-(?-i:[a-z]+)                    # 90days, 12-character
    | (aes|sha|rsa|base|utf|argon|pbkdf|wpa|fido|iso|gpio|n?varchar|pkcs)[#-]?\d+(id|-\w+)?
    | 0x[\da-f]{1,8}[ul]* | -[a-z]\d+ | -[a-z-]+=.*                  # a constant or an option
    | (?-i:[a-z_]{4,}=[a-z@]\S*) | \w+\.\*\w+                        # an argument or a pattern
    | .*[;&][a-z_]{3,}=.*                                            # several settings
    | \w+://.* | [~.]*/.* | [a-z]:\\.* | .+\.(txt|pdf|docx?|xlsx?|kdbx|pem|json|html?)
    | [\w.+-]+@[\w.-]+\.[a-z]{2,}                                    # an e-mail address
    | \$\w{1,8}\$.{20,}                                              # a salted hash
    | (?-i:[a-z_]+(\.[a-z_]+)*\.(pw|pass)\w*)                        # an attribute
    """,
    re.IGNORECASE | re.VERBOSE,
)
PASSWORD_LENGTHS = range(6, 129)
SHORTEST_PASSWORD = 4  # where only its place tells that it is one
PIN = re.compile(r"\d{4,12}#?")
KEYPAD_CODE = re.compile(r"\d{3,8}[#*]?|\d\d?(-\d\d?){2,3}")
LONGEST_MEMORABLE = 20
YEAR = re.compile(r"(19|20)\d\d")
# A digit, or a symbol that is not the end of an exclamation or the star of a required field.
NOT_OF_A_WORD = re.compile(r"[\d@#$%^&+]|[!?*].*\w")
CHARACTER_CLASSES = ("[A-Z]", "[a-z]", r"\d", r"^[^=/]*[!@#$%^&*][^=/]*\w")
WORDS = re.compile(r"[^\W\d_]{4,}(-[^\W\d_]+)*!?")
# Capitalised words and a number, or the four groups of an app password.
PHRASE = re.compile(r"([A-Z][a-z]{2,} ?){1,4}\d{2,4}[!#*]?|[a-z]{4}( [a-z]{4}){3}")
PASSPHRASE = re.compile(r"[a-z]{2,12}( [a-z]{2,12}| \d{1,4}){2,23}")
LEAST_DISTINCT_CHARACTERS = 8


class Reads(Check):
    """The candidate's text passes a test."""

    test: Callable[[str], bool]

    def holds(self, spans: Spans) -> Bits:
        words = spans.vertical.words
        bounds = zip(words.starts[spans.firsts], words.ends[spans.lasts], strict=True)
        passes = np.array([self.test(words.text[start:end]) for start, end in bounds], np.bool_)
        return pack_places(spans.lasts[passes], len(words))

    def __repr__(self) -> str:
        return f"Reads({self.test.__name__})"


def is_literal(value: str) -> bool:
    """Whether a whole string or cell is meant as it stands, and does not name or describe a secret.

    >>> is_literal("[Teal]wing"), is_literal("vault:shop/db"), is_literal("Salasana")
    (True, False, False)
    """
    return (
        len(value) >= SHORTEST_PASSWORD and any(map(str.isalnum, value)) and not is_stand_in(value)
    )


def is_filled_in(value: str) -> bool:
    """Whether a value in running text is a literal, and not the start of an expression.

    >>> is_filled_in("sunshine"), is_filled_in("${DB_PASSWORD}"), is_filled_in("get_secret(1)")
    (True, False, False)
    """
    return not OPENS_EXPRESSION.match(value) and is_literal(value)


def is_password(value: str) -> bool:
    """Whether it mixes letters with digits or symbols, as no word does.

    >>> is_password("Zomer2024!"), is_password("incorrect!"), is_password("AES-256")
    (True, False, False)
    """
    return not OPENS_EXPRESSION.match(value) and is_mixed_literal(value)


def is_mixed_literal(value: str) -> bool:
    """Like `is_password`, for a whole string or cell, in which brackets are signs like any other.

    >>> is_mixed_literal("k(9;Wq"), is_mixed_literal("At least 8 characters")
    (True, False)
    """
    return (
        len(value) in PASSWORD_LENGTHS
        and " " not in value
        and any(map(str.isalpha, value))
        and bool(NOT_OF_A_WORD.search(value))
        and is_literal(value)
        and not SOMETHING_ELSE.fullmatch(value)
    )


def is_mixed_or_phrase(value: str) -> bool:
    """Whether it is mixed, or has blanks in one of the two ways in which no message has them.

    >>> is_mixed_or_phrase("Blue Horse 77!"), is_mixed_or_phrase("At least 12 letters")
    (True, False)
    """
    return is_mixed_literal(value) or (bool(PHRASE.fullmatch(value)) and is_literal(value))


def is_passphrase(value: str) -> bool:
    """
    >>> is_passphrase("amber kettle otter"), is_passphrase("Too short")
    (True, False)
    """
    return bool(PASSPHRASE.fullmatch(value)) and is_literal(value)


def is_word_or_mixed(value: str) -> bool:
    return is_wordlike(value) or is_mixed_or_phrase(value)


def is_possible_password(value: str) -> bool:
    """Whether nothing in its form speaks against it, for a value that is known by its place.

    >>> is_possible_password("red_kite"), is_possible_password("2024-03-12")
    (True, False)
    """
    return (
        len(value) >= SHORTEST_PASSWORD
        and any(map(str.isalpha, value))
        and is_filled_in(value)
        and not SOMETHING_ELSE.fullmatch(value)
    )


def is_strong_password(value: str) -> bool:
    """Whether it has a capital, a small letter, a digit and a symbol, as no product's name does.

    >>> is_strong_password("Skiff#31"), is_strong_password("Office365!")
    (True, False)
    """
    return is_password(value) and all(re.search(each, value) for each in CHARACTER_CLASSES)


def is_identifier(value: str) -> bool:
    """
    >>> is_identifier("form.word2"), is_identifier("Maple42")
    (True, False)
    """
    return bool(IDENTIFIER.fullmatch(value))


def is_pin(value: str) -> bool:
    """
    >>> is_pin("4821"), is_pin("12")
    (True, False)
    """
    return bool(PIN.fullmatch(value))


def is_year(value: str) -> bool:
    return bool(YEAR.fullmatch(value))


def is_memorable(value: str) -> bool:
    """A password or a code that a person could keep in mind, as no machine's key is.

    >>> is_memorable("Skiff#31"), is_memorable("12-40-7"), is_memorable("2019")
    (True, True, False)
    """
    is_code = bool(KEYPAD_CODE.fullmatch(value)) and not is_year(value)
    return is_code or (is_password(value) and len(value) <= LONGEST_MEMORABLE)


def is_wordlike(value: str) -> bool:
    """
    >>> is_wordlike("correct-horse-battery"), is_wordlike("user_input")
    (True, False)
    """
    return len(value) in PASSWORD_LENGTHS and bool(WORDS.fullmatch(value)) and is_filled_in(value)


def is_varied(value: str) -> bool:
    """
    >>> is_varied("q7Lm2xV9cRt4"), is_varied("000000000000")
    (True, False)
    """
    return len(set(value)) >= LEAST_DISTINCT_CHARACTERS and is_filled_in(value)


def is_random(value: str) -> bool:
    """Whether letters and digits take turns, as they do in no name of a variable.

    >>> is_random("q7Lm2xV9cRt4"), is_random("oauth2_access_token_v2")
    (True, False)
    """
    return is_varied(value) and len(re.findall(r"\d[A-Za-z]", value)) >= 2
