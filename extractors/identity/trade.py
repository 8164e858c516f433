"""Tells the record formats of health care, trade, directories, calendars and ledgers."""

import re

_HL7_HEADER = r"(?:MSH|BHS|FHS)(?P<field>[^\w\s])(?:(?!(?P=field))[^\w\s]){2,5}(?P=field)"
_OPENING = re.compile(
    r"[\s\ufeff]*+(?:"
    r"(?P<vcard>(?i:BEGIN:\s?VCARD)\b)"
    r"|(?P<icalendar>(?i:BEGIN:\s?V(?:CALENDAR|EVENT|TODO))\b)"
    rf"|(?P<hl7>{_HL7_HEADER}|PID\|\d*\|.*\^)"
    r"|(?P<x12>ISA(?P<element>[^\w ])\d\d(?P=element).{0,10}(?P=element)\d\d(?P=element)"
    r"|GS\*[A-Z]{2}\*.{5,60}\*X\*\d{6}|ST\*\d{3}\*\d{4})"
    r"|(?P<edifact>UNA\W\W[.,]\W{3}\s*+UN[BH]|UNB[+\x1d][A-Z]{4}[:\x1f]\d|UNH\+[^+]{1,14}\+\w{6}:)"
    r"|(?P<sie>#(?:FLAGGA|SIETYP)[ \t]++\"?\d|#FORMAT[ \t]++\"?PC8|#PROGRAM[ \t].*+\s++#[A-Z]{3})"
    # Comments, and what ldapsearch and those who run it put before the first entry.
    r"|(?P<ldif>(?:(?:#|version: ?1|SASL|Enter LDAP|[^\r\n]{0,60}ldapsearch | )[^\r\n]*+[\r\n]++)*+"
    r"(?i:dn)(?:: *+[\w.-]++ ?=[^\r\n]*+|:: *+[\w+/]++=*+|: *+)(?:[\r\n]++[ #][^\r\n]*+)*+"
    r"[\r\n]++[\w;-]++:))"
)
_HL7_IN_A_LOG = re.compile(r"MSH\|\^~[^\r\n]{0,600}+[\r\n]++[A-Z][A-Z0-9]{2}\|")

# The letters ÅÄÖåäö. SIE demands the first code page, but some programs write the second.
_SWEDISH_LETTERS = {"cp437": b"\x8f\x8e\x99\x86\x84\x94", "cp1252": b"\xc5\xc4\xd6\xe5\xe4\xf6"}
_ISO_8859 = re.compile(rb"UNB\+UNO([CDEF])|\|8859/(1?\d)[|~\r\n]")
_PARTS_OF_8859 = {b"C": b"1", b"D": b"2", b"E": b"5", b"F": b"7"}


def trade_format(head: str) -> str | None:
    """
    >>> trade_format("dn: uid=jana,dc=example\\nsn: Dlouhá"), trade_format("dn: see below\\n")
    ('ldif', None)
    """
    opening = _OPENING.match(head)
    return opening.lastgroup if opening else None


def has_hl7_messages(head: str) -> bool:
    """Tell whether messages stand among other lines, as in the log of an interface."""
    return _HL7_IN_A_LOG.search(head) is not None


def prescribed_encoding(format: str, head: bytes) -> str | None:
    """Give the code page that a format or its header prescribes, for bytes that are not UTF-8."""
    if format == "sie":
        return max(_SWEDISH_LETTERS, key=lambda page: sum(map(head.count, _SWEDISH_LETTERS[page])))
    if format in ("edifact", "hl7") and (declared := _ISO_8859.search(head, 0, 1000)):
        part = int(declared[2] or _PARTS_OF_8859[declared[1]])
        return {1: "cp1252", 2: "iso8859-2", 5: "iso8859-5", 7: "iso8859-7", 15: "latin9"}.get(part)
    return None
