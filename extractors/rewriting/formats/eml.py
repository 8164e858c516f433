"""Mail, built anew from its written headers, its bodies and the attachments that can be cleaned.

The headers that servers add are not carried over: they name machines and mailboxes.
"""

import mimetypes
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, Message
from email.policy import SMTP
from email.utils import formataddr, getaddresses
from io import BytesIO
from typing import BinaryIO

from extractors.blocks import Gap, Place, Status
from extractors.failures import UnreadableError
from extractors.formats.eml import body_text, file_of, is_body, read_mail
from extractors.mail import BODY, HEADERS, header_lines
from extractors.mime import Part, parse_mail
from extractors.rewriting.copying import Rewritten, rewrite
from extractors.rewriting.edits import Editor
from extractors.rewriting.gaps import left_out
from extractors.rewriting.markup import Markup
from extractors.rewriting.passages import Slot, edit_passages, prose
from extractors.source import Member, Source, moved_inside

_ADDRESS_HEADERS = ("from", "sender", "to", "cc", "bcc", "return-path")  # how their names end
# Decoding leaves "Novák, Jan" without the quotes that it needs.
_NAME_WITH_COMMA = re.compile(r'(^|>, ?)([^<>@",]++,[^<>@",]+?) ?(?=<)')
# Any header is free text: a tag in the place of an address is no valid address.
_POLICY = SMTP.clone(header_factory=HeaderRegistry(use_default_map=False), refold_source="none")


def write(source: Source, out: BinaryIO, editor: Editor) -> Rewritten:
    file = file_of(source)
    pieces = list(read_mail(file))
    gaps = [piece for piece in pieces if isinstance(piece, Gap)]
    if encrypted := next((gap for gap in gaps if gap.status == Status.ENCRYPTED), None):
        raise UnreadableError(encrypted.status, encrypted.reason)
    original, copy = parse_mail(file), EmailMessage(SMTP)
    gaps += _copy_bodies(original, copy, editor)
    for member in pieces:
        if isinstance(member, Member):
            gaps += (
                moved_inside(member.name, gap) for gap in _attach(member, copy, source, editor)
            )
    out.writelines(_headers(original, editor))
    out.write(copy.as_bytes())
    ending = None if source.name.lower().endswith(".eml") else ".eml"
    return Rewritten(ending, tuple(dict.fromkeys(gaps)))


def _headers(message: Message, editor: Editor) -> Iterator[bytes]:
    headers = [line.partition(": ")[::2] for line in header_lines(message)]
    fields = [(name, _slots(name, value)) for name, value in headers]
    # Each header is shown with its name, as when it is read.
    lines = [[Slot(f"{name}: "), *slots] for name, slots in fields]
    edit_passages([prose(lines, HEADERS)], editor)
    for name, slots in fields:
        if len(slots) == 1:
            yield _POLICY.fold_binary(*_POLICY.header_store_parse(name, slots[0].text))
        else:
            pairs = zip(slots[::4], slots[2::4], strict=True)
            mailboxes = ",\r\n ".join(_mailbox(who.text, where.text) for who, where in pairs)
            yield f"{name}: {mailboxes}\r\n".encode()


def _slots(name: str, value: str) -> list[Slot]:
    """One for free text, or four for each mailbox."""
    quoted = _NAME_WITH_COMMA.sub(r'\1"\2" ', value)
    mailboxes = getaddresses([quoted]) if name.lower().endswith(_ADDRESS_HEADERS) else []
    if not mailboxes or not all("@" in where and where.isascii() for _, where in mailboxes):
        return [Slot(value)]
    return [Slot(text) for who, where in mailboxes for text in (who, " <", where, ">, ")]


def _mailbox(name: str, address: str) -> str:
    bare = "".join(sign for sign in address if sign.isascii() and sign not in "<>")
    return formataddr((name, bare))


def _copy_bodies(original: Part, copy: EmailMessage, editor: Editor) -> list[Gap]:
    plain: list[Slot] = []
    markup = Markup(BODY)
    has_markup = False
    for part in _bodies(original):
        text = body_text(part)
        if part.get_content_type() == "text/html":
            markup.feed(text)
            markup.close()
            has_markup = True
        else:
            plain.append(Slot(text))
    edit_passages([prose([[slot] for slot in plain], BODY), *markup.passages()], editor)
    if plain or not has_markup:
        copy.set_content("\n".join(slot.text for slot in plain), cte="quoted-printable")
    if has_markup:
        add = copy.add_alternative if plain else copy.set_content
        add(markup.written(), subtype="html", cte="quoted-printable")
    return markup.left_out


def _bodies(part: Part) -> Iterator[Part]:
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.children():
            yield from _bodies(child)
    elif is_body(part):
        yield part


def _attach(member: Member, copy: EmailMessage, mail: Source, editor: Editor) -> list[Gap]:
    """Gives what was left out."""
    if member.inline and (mimetypes.guess_type(member.name)[0] or "image").startswith("image"):
        return [left_out("a picture or embedded object")]
    cleaned = BytesIO()
    with member.open() as file:
        try:
            rewritten = rewrite(BytesIO(file.read()), member.name, cleaned, mail.ocr, editor)
        except UnreadableError as error:
            return [Gap(error.status, error.reason)]
    name = Slot(" ".join(member.name.split()))
    edit_passages([prose([[name]], Place((member.name,)))], editor)
    filename = name.text.translate({ord("<"): "", ord(">"): ""}) + (rewritten.ending or "")
    media_type = mimetypes.guess_type(filename)[0] or "application/octet-stream"
    if media_type.startswith("message/"):  # which may not be in base64
        media_type = "application/octet-stream"
    maintype, _, subtype = media_type.partition("/")
    copy.add_attachment(cleaned.getvalue(), maintype=maintype, subtype=subtype, filename=filename)
    return list(rewritten.left_out)
