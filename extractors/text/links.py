"""What a link's target says that its visible text may not."""

from urllib.parse import unquote

_CONTACT_SCHEMES = frozenset({"mailto", "tel", "callto", "sms"})


def contact_in_link(url: str) -> str:
    """The address or number that a link writes to or calls; nothing for any other link.

    >>> contact_in_link("mailto:jana@example.org?subject=Hello"), contact_in_link("#top")
    ('jana@example.org', '')
    """
    scheme, _, rest = url.strip().partition(":")
    return unquote(rest.partition("?")[0]) if scheme.lower() in _CONTACT_SCHEMES else ""
