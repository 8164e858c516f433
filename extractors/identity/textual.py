"""Which format a file has that decodes as text."""

import re

from extractors.fixed.inference import is_fixed_width
from extractors.fixed.layouts import layout_name
from extractors.identity.trade import has_hl7_messages, trade_format

PLAIN_ENDINGS = frozenset({"txt", "log", "md"})
# These are read as records under a plain ending too. Their readers give every value of a damaged
# file before they report the damage.
RECORD_FORMATS = frozenset(
    {"edifact", "hl7", "icalendar", "json", "ldif", "sie", "sql", "vcard", "x12", "xml"}
    | {"bank_file", "fixed_width", "yaml"}
)

_TABLE_ENDINGS = frozenset({"csv", "tsv", "tab", "xls"})  # many "Excel exports" are CSV
_HTML_ENDINGS = frozenset({"html", "htm", "xhtml"})
_JSON_ENDINGS = frozenset({"json", "jsonl", "ndjson"})
_YAML_ENDINGS = frozenset({"yaml", "yml"})
_MAIL_ENDINGS = frozenset({"eml", "mht", "mhtml"})

_HTML_START = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?>\s*<!--.*?-->)*\s*<(?:!doctype\s+html|html|head|body|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_XML_START = re.compile(  # an element that starts with another, which a chat's "<jana>" does not
    r"(?><!--.*?-->\s*)*(?:<!DOCTYPE\s|<[^\W\d][\w.:-]*+(?:\s[^<>]*+)?>\s*<[^\W\d])", re.DOTALL
)
_XML_DOCUMENTS = re.compile(
    r"(?><[?!][^>]*>\s*)*<(?:(?P<flat_odf>office:document)|(?P<wordml>w:wordDocument)"
    r"|(?P<spreadsheetml>(?:\w+:)?Workbook(?=[^>]*office:spreadsheet)))\s"
)
_FLAT_DOCX = '<?mso-application progid="Word.Document"?>'
_JSON_START = re.compile(r'(?:\[\s*)*\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|(?:\[\s*)+"[^"\n]*+"\s*[,\]]')
_NOTEBOOK = re.compile(r'"cell_type"\s*:\s*"(?:code|markdown|raw|heading)"|"nbformat"\s*:\s*\d')
_JSON_TOKENS = re.compile(  # the last may be cut off
    r'(?:[\s,:\[\]{}]++|"(?:[^"\\\n]++|\\.)*+"|-?\d[\d.eE+-]*+|true|false|null|NaN)*+'
    r'(?:"[^\n]*+|\S{0,5})\Z'
)
_YAML_START = re.compile(r"%YAML |---\s*\n(?:- [\w-]+:\s|[\w-]+:\s*\n)")
_SQL_START = re.compile(
    r"(?:\s++|(?:--|#|rem\b|prompt\b|\\)[^\n]*+|/\*.*?\*/;?)*+"
    r"(?:create|drop|alter|insert|replace|copy|set|use|begin|start|pragma|lock|delete|truncate"
    r"|declare|if|select|spool|connect|print)\b",
    re.IGNORECASE | re.DOTALL,
)
_SQL_STATEMENT = re.compile(
    r"(?:^|;)[ \t]*+(?:create\s+(?:\w+\s+){0,3}table\s[^\n(;]{1,200}\s*\("
    r"|(?:insert|replace)\s[^;]{1,4000}?\bvalues\s*\(|copy\s[^\n]{1,4000}?\sfrom stdin;)"
    r"|^-- (?:PostgreSQL database|MySQL|MariaDB) (?:cluster )?dump|^SET ANSI_NULLS O",
    re.IGNORECASE | re.MULTILINE,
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
_LONG_NOTE = 15_000  # characters; the head of a longer file may end anywhere
_ENCODED_CONTENT = re.compile(
    r"^content-(?:type:\s*multipart/|transfer-encoding:\s*(?:base64|quoted-printable))",
    re.IGNORECASE | re.MULTILINE,
)
PGP_MESSAGE = "-----BEGIN PGP MESSAGE-----"


def textual_format(head: str, ending: str) -> str:
    """A file that calls itself plain text stays so, unless it holds records or encoded mail.

    >>> note = "From: Jana\\nTo: Petr\\nSubject: Keys\\n\\nUnder the mat."
    >>> textual_format(note, ""), textual_format(note, "txt")
    ('eml', 'text')
    """
    head = head.lstrip()
    if head.startswith(PGP_MESSAGE):
        return "pgp"
    if head.startswith("{\\rtf"):
        return "rtf"
    if ending != "md" and (trade := trade_format(head)):
        return trade
    if mail_format := _mail_format(head, ending):
        return mail_format
    format = _format_by_opening(head, ending)
    if ending in PLAIN_ENDINGS and not _is_only_records(head, format, ending):
        format = "text"
    return "hl7" if format == "text" and ending != "md" and has_hl7_messages(head) else format


def _is_only_records(head: str, format: str, ending: str) -> bool:
    """Tell records from a note that merely opens with some."""
    if ending == "md":
        return False
    if format == "json":
        return _JSON_TOKENS.match(head) is not None
    if format == "xml":
        return head.startswith("<?xml") or head.rstrip().endswith(">") or len(head) > _LONG_NOTE
    return format in RECORD_FORMATS


def _format_by_opening(head: str, ending: str) -> str:
    if _HTML_START.match(head) and (ending != "xml" or "<html" in head):
        return "html"
    if ending in _HTML_ENDINGS and _TAG.search(head):
        return "html"
    is_undeclared_xml = ending not in _TABLE_ENDINGS and _XML_START.match(head)
    if head.startswith("<" if ending == "xml" else "<?xml") or is_undeclared_xml:
        return _xml_format(head)
    if _JSON_START.match(head) or (ending in _JSON_ENDINGS and head.startswith(("{", "[", "/"))):
        return "notebook" if ending == "ipynb" or _NOTEBOOK.search(head) else "json"
    if ending in _YAML_ENDINGS or _YAML_START.match(head):
        return "yaml"
    if ending == "sql" or (_SQL_START.match(head) and _SQL_STATEMENT.search(head)):
        return "sql"
    if layout_name(head):
        return "bank_file"
    if ending in _TABLE_ENDINGS:
        return "csv"
    return "fixed_width" if is_fixed_width(head) else "text"


def _xml_format(head: str) -> str:
    if root := _XML_DOCUMENTS.match(head):
        return str(root.lastgroup)
    return "wordml" if _FLAT_DOCX in head[:200] else "xml"


def _mail_format(head: str, ending: str) -> str | None:
    envelope = _ENVELOPE.match(head)
    section = _HEADER_SECTION.match(head, envelope.end() if envelope else 0)
    if not section:
        return None
    if ending in _MAIL_ENDINGS:
        return "emlx" if envelope and envelope["emlx"] else "eml"
    headers = {name.lower() for name in _MAIL_HEADER.findall(section[0])}
    is_encoded = _ENCODED_CONTENT.search(head) is not None
    if is_encoded:
        is_mail = bool(headers)
    else:
        is_mail = ending not in PLAIN_ENDINGS and len(headers) >= _MIN_MAIL_HEADERS
    if envelope:
        return envelope.lastgroup if is_mail or ending == envelope.lastgroup else None
    return "eml" if is_mail else None
