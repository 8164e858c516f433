"""The text and attachments of one Outlook item."""

import re
from collections.abc import Callable, Iterable, Iterator
from email.message import Message
from functools import partial
from io import BytesIO
from typing import IO

from compressed_rtf import decompress

from extractors.binary import UTF_16, WESTERN, u16
from extractors.blocks import Block
from extractors.failures import encrypted, guarded
from extractors.mail import (
    BODY,
    HEADERS,
    HIDDEN_HEADERS,
    header_lines,
    hidden_header_lines,
    read_versions,
    read_written_body,
)
from extractors.mapi.other_fields import read_other_fields
from extractors.mapi.properties import BINARY, LABELS, Properties
from extractors.mime import parse_mail
from extractors.source import Member, Piece
from extractors.text.lines import prose_blocks

ATTACHED_DATA = 0x3701
PLAIN_BODY, RICH_BODY, HTML_BODY = 0x1000, 0x1009, 0x1013

_INTERNET_HEADERS, _NAME, _ADDRESS, _SMTP_ADDRESS, _ROLE = 0x007D, 0x3001, 0x3003, 0x39FE, 0x0C15
_AUTHOR, _SENDER = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F)  # name, then addresses
_ROLES = {1: "To", 2: "Cc", 3: "Bcc"}
_SHOWN_RECIPIENTS = {0x0E04: "To", 0x0E03: "Cc", 0x0E02: "Bcc"}
_FILE_NAMES, _CONTENT_ID, _METHOD = (0x3707, 0x3704, _NAME), 0x3712, 0x3705
_SHOWN_IN_BODY = 6
_PREFIXED = "\x01"
_ENVELOPE = bytes.fromhex("06092a864886f70d010703")  # how encrypted S/MIME data names itself
_EXCHANGE_BANNER = "Microsoft Mail Internet Headers Version 2.0"
_MAIL_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+")
_WORD = re.compile(r"\w+")
_ONE_OFF_NAMES, _IS_UNICODE = 24, 0x8000


def read_item(item: Properties, recipients: Iterable[Properties]) -> Iterator[Piece]:
    headers = list(guarded(prose_blocks(_header_lines(item, recipients), HEADERS), HEADERS))
    yield from headers
    yield from read_versions(guarded(body, BODY) for body in _bodies(item))
    shown = "".join(piece.text for piece in headers if isinstance(piece, Block))
    yield from read_other_fields(item, shown)
    yield from guarded(prose_blocks(_hidden_header_lines(item, shown), HIDDEN_HEADERS), HEADERS)


def attachment(
    properties: Properties, number: int, open_content: Callable[[], IO[bytes]], size: int | None
) -> Member:
    name = attachment_name(properties, number)
    inline = bool(properties.text(_CONTENT_ID)) or properties.integer(_METHOD) == _SHOWN_IN_BODY
    opener = partial(_unless_encrypted, name, open_content)
    return Member(name, size, opener, inline, open_in_place=opener)


def attachment_name(properties: Properties, number: int) -> str:
    return properties.text(*_FILE_NAMES) or f"attachment {number}"


def _unless_encrypted(name: str, open_content: Callable[[], IO[bytes]]) -> IO[bytes]:
    """Outlook keeps the whole of an encrypted message as its one attachment."""
    content = open_content()
    if name.lower().endswith(".rpmsg") or _ENVELOPE in content.read(32):
        raise encrypted()
    content.seek(0)
    return content


def _header_lines(item: Properties, recipients: Iterable[Properties]) -> Iterator[str]:
    """Outlook's own fields, and those headers of the mail as it came that name someone else."""
    lines = dict.fromkeys([*_people(item, list(recipients)), *_fields(item)])
    yield from lines
    known = set(_MAIL_ADDRESS.findall("\n".join(lines)))
    for line in header_lines(_as_received(item)):
        if not known.issuperset(_MAIL_ADDRESS.findall(line)):
            yield line


def _hidden_header_lines(item: Properties, shown: str) -> Iterator[str]:
    """What servers added, and the written headers that Outlook does not show as they came."""
    received = _as_received(item)
    known = set(_WORD.findall(shown))
    for line in header_lines(received):
        name, _, value = line.partition(":")
        if name.lower() != "date" and not known.issuperset(_WORD.findall(value)):
            yield line
    yield from hidden_header_lines(received)


def _as_received(item: Properties) -> Message:
    headers = item.text(_INTERNET_HEADERS).removeprefix(_EXCHANGE_BANNER)
    return parse_mail(BytesIO(headers.encode()))


def _people(item: Properties, recipients: list[Properties]) -> Iterator[str]:
    author, sender = _person(item, *_AUTHOR), _person(item, *_SENDER)
    if author or sender:
        yield f"From: {author or sender}"
    if author and sender and sender != author:
        yield f"Sender: {sender}"
    for recipient in recipients:
        role = _ROLES.get(recipient.integer(_ROLE) & 3, "To")
        yield f"{role}: {_person(recipient, _NAME, _SMTP_ADDRESS, _ADDRESS)}"
    if not recipients:
        shown = ((role, item.text(number)) for number, role in _SHOWN_RECIPIENTS.items())
        yield from (f"{role}: {names}" for role, names in shown if names)


def _person(properties: Properties, name_property: int, *address_properties: int) -> str:
    return _mailbox(properties.text(name_property), properties.text(*address_properties))


def _mailbox(name: str, address: str) -> str:
    if address.startswith("/") and name:  # a path in Exchange's directory
        return name
    return f"{name} <{address}>" if name and address and name != address else name or address


def _fields(item: Properties) -> Iterator[str]:
    for number in filter(item.values.__contains__, LABELS):
        kind, values = item.values[number]
        texts = map(_list_member, values) if kind == BINARY else item.texts(number)
        for text in filter(None, texts):
            # A subject may open with a control character and the length of its "Re: ".
            yield f"{LABELS[number]}: {text[2:] if text[0] == _PREFIXED else text}"


def _list_member(entry: bytes) -> str:
    """The entry for a member of a contact list: a name, a kind of address, and the address."""
    encoding = UTF_16 if u16(entry, _ONE_OFF_NAMES - 2) & _IS_UNICODE else WESTERN
    name, _, address, *_ = entry[_ONE_OFF_NAMES:].decode(encoding, "replace").split("\0")
    return _mailbox(name, address)


def _bodies(item: Properties) -> Iterator[Iterator[Piece]]:
    """Richest first. Rich text beside HTML is Outlook's own conversion of it."""
    if html := item.text(HTML_BODY) or item.decoded(item.raw(HTML_BODY)):
        yield read_written_body(html, is_html=True)
    elif item.raw(RICH_BODY):
        yield read_rich_body(item.raw(RICH_BODY))
    yield read_written_body(item.text(PLAIN_BODY), is_html=False)


def read_rich_body(compressed: bytes) -> Iterator[Piece]:
    from extractors.formats.rtf import read_rich_text

    yield from read_rich_text(decompress(compressed), BODY)
