"""Which format a file has that decodes as text."""

import re

_PLAIN_ENDINGS = frozenset({"txt", "log", "md"})
_TABLE_ENDINGS = frozenset({"csv", "tsv", "tab", "xls"})  # many "Excel exports" are CSV
_HTML_ENDINGS = frozenset({"html", "htm", "xhtml"})
_MAIL_ENDINGS = frozenset({"eml", "mht", "mhtml"})

_HTML_START = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?>\s*<!--.*?-->)*\s*<(?:!doctype\s+html|html|head|body|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"</?[a-zA-Z]")
# An mbox puts a line with the sender before each mail, and Apple Mail one with the length.
_ENVELOPE = re.compile(r"(?:(?P<mbox>From \S.*)|(?P<emlx>\d+ *\r?))\n")
_HEADER_SECTION = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_MAIL_HEADER = re.compile(
    r"^(from|to|subject|date|received|return-path|message-id|mime-version|content-type):",
    re.IGNORECASE | re.MULTILINE,
)
_MIN_MAIL_HEADERS = 3
_ENCODED_CONTENT = re.compile(
    r"^content-(?:type:\s*multipart/|transfer-encoding:\s*(?:base64|quoted-printable))",
    re.IGNORECASE | re.MULTILINE,
)
PGP_MESSAGE = "-----BEGIN PGP MESSAGE-----"


def textual_format(head: str, ending: str) -> str:
    """A file that calls itself plain text stays so, unless that would hide its content.

    >>> note = "From: Jana\\nTo: Petr\\nSubject: Keys\\n\\nUnder the mat."
    >>> textual_format(note, ""), textual_format(note, "txt")
    ('eml', 'text')
    """
    head = head.lstrip()
    if head.startswith(PGP_MESSAGE):
        return "pgp"
    if head.startswith("{\\rtf"):
        return "rtf"
    if mail_format := _mail_format(head, ending):
        return mail_format
    if ending in _PLAIN_ENDINGS:
        return "text"
    if _HTML_START.match(head) and (ending != "xml" or "<html" in head):
        return "html"
    if ending in _HTML_ENDINGS and _TAG.search(head):
        return "html"
    if ending in _TABLE_ENDINGS and not head.startswith("<?xml"):
        return "csv"
    return "text"


def _mail_format(head: str, ending: str) -> str | None:
    envelope = _ENVELOPE.match(head)
    section = _HEADER_SECTION.match(head, envelope.end() if envelope else 0)
    if not section:
        return None
    if ending in _MAIL_ENDINGS:
        return "eml"
    headers = {name.lower() for name in _MAIL_HEADER.findall(section[0])}
    is_encoded = _ENCODED_CONTENT.search(head) is not None
    if is_encoded:
        is_mail = bool(headers)
    else:
        is_mail = ending not in _PLAIN_ENDINGS and len(headers) >= _MIN_MAIL_HEADERS
    if envelope:
        return envelope.lastgroup if is_mail or ending == "mbox" else None
    return "eml" if is_mail else None
