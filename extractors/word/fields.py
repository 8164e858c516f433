"""The instructions of fields, such as HYPERLINK, which Word shows only on request."""

import re

from extractors.text.links import contact_in_link

_ARGUMENT = re.compile(r'[^\s"]+')


def contacts_in_field(instruction: str) -> str:
    """
    >>> contacts_in_field(' HYPERLINK "mailto:jana@example.org" '), contacts_in_field("PAGE")
    ('jana@example.org', '')
    """
    quoted, bare = instruction.split('"')[1::2], _ARGUMENT.findall(instruction)
    return "\n".join(filter(None, map(contact_in_link, quoted or bare)))
