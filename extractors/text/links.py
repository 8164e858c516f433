"""What a link's target says that its visible text may not."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

_CONTACT_SCHEMES = frozenset({"mailto", "tel", "callto", "sms"})
_LINK_START = re.compile(rf"[a-z]{{2,12}}://|www\.|(?:{'|'.join(_CONTACT_SCHEMES)}):\S", re.I)
_WEB_PATH = re.compile(r"(?:(?:https?|ftp)://|www\.)[^/?#]*([^?]*)", re.IGNORECASE)
_PARAMETER = re.compile(r"[?&#;]([\w.\[\]-]++)=([^?&#;]*)")
_IDENTIFYING = re.compile(r"(?:\d[-.]?){8}|\w[@ ]\w")
_PLUS_FOR_SPACE = re.compile(r"(?<=.)\+")  # a first one opens a phone number
_BASE64 = re.compile(r"(?=.*\w{19})[\w+/]+=*", re.ASCII)
_CODE = re.compile(r"[^\s@]{19,}")
_ACCOUNT = re.compile(r"(?:[A-Z]{2}\d\d[A-Z]{0,4})?[\d./-]+")


def is_link(text: str) -> bool:
    """
    >>> is_link("https://example.org"), is_link("tel:112"), is_link("Note: see below")
    (True, True, False)
    """
    return _LINK_START.match(text) is not None


def link_text(target: str) -> str:
    """A link's target with its escapes undone, and then the values in it, each after its name.

    In an address they would be taken for a part of that address and nothing more.

    >>> link_text("https://example.org/find?name=Jana+Mal%C3%A1")
    'https://example.org/find?name=Jana+Malá name: Jana Malá'
    >>> link_text("https://example.org/bsn/111222333/edit")
    'https://example.org/bsn/111222333/edit bsn: 111222333'
    >>> link_text("mailto:jana@example.org?subject=Hello"), link_text("#top")
    ('jana@example.org subject: Hello', '')
    """
    target = unquote(target.strip())
    scheme, _, rest = target.partition(":")
    if scheme.lower() in _CONTACT_SCHEMES:
        address = rest.partition("?")[0]
    else:
        address = "" if target.startswith("#") else target
    values = (f"{name}: {value}" for name, value in _named_values(target) if _is_readable(value))
    return f"{address} {'; '.join(values)}".strip()


def with_fields_apart(query: str) -> str:
    """Set a query's fields apart where they stand, or they would be taken for one address.

    >>> with_fields_apart("/find?name=Jana+Mala&phone=+420+601")
    '/find; name=Jana Mala; phone=+420 601'
    """
    fields = (field.split("=", 1) for field in re.split("[?&]", query))
    return "; ".join("=".join(map(_with_spaces, field)) for field in fields)


def _named_values(target: str) -> Iterator[tuple[str, str]]:
    """A segment of the path that may identify someone is named by the segment before it."""
    if path := _WEB_PATH.match(target):
        for name, segment in pairwise(re.split("[/#]", path[1])):
            if _IDENTIFYING.search(segment):
                yield name or "path", segment
    yield from ((name, _with_spaces(value)) for name, value in _PARAMETER.findall(target))


def _with_spaces(value: str) -> str:
    """A plus stands for a space, except within Base64 or an email address."""
    return value if "@" in value or _BASE64.fullmatch(value) else _PLUS_FOR_SPACE.sub(" ", value)


def _is_readable(value: str) -> bool:
    """Signatures and tracking codes are left in the address, where they pass for no credential."""
    return len(value) > 2 and not (_CODE.fullmatch(value) and not _ACCOUNT.fullmatch(value))
