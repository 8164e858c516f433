"""The attributes of an HTML element as one line of "name: value" fields."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from extractors.text.links import is_link, link_text

_LINKS = frozenset(
    {"action", "background", "cite", "data", "formaction", "href", "longdesc", "ping", "poster"}
    | {"src", "xlink:href"}
)
# Their names say where the text is shown, and nothing of what it is.
_CAPTIONS = frozenset(
    {"alt", "aria-description", "aria-label", "aria-placeholder", "label", "placeholder"}
    | {"summary", "title"}
)
# In <meta name="author" content="…"> one attribute names the value of another.
_NAMING = ("name", "property", "itemprop", "http-equiv", "id")
_VALUES = ("value", "content")
# Looks and behaviour, in HTML, in Office's HTML and in inline XBRL.
_PRESENTATION = re.compile(
    r"class|style|role|type|rel|rev|target|media|dir|(xml:|href)?lang|xmlns.*|charset|accept.*"
    r"|(max|min|margin)?(width|height|length)|(left|top|right|bottom)margin|v?align|[hv]space"
    r"|.*color|face|size|sizes|(image)?srcset|(frame)?border|cell(padding|spacing)|(col|row)?span"
    r"|cols|rows|scope|headers|nowrap|clear|noshade|rules|frame|shape|coords|usemap|scrolling"
    r"|[av]?link|start|tabindex|accesskey|method|enctype|pattern|min|max|step|inputmode|language"
    r"|auto.*|spellcheck|translate|draggable|contenteditable|checked|selected|disabled|readonly"
    r"|loading|decoding|fetchpriority|as|async|defer|crossorigin|integrity|nonce|referrerpolicy"
    r"|sandbox|allow.*|itemtype|aria-(?!label$|description$|placeholder$|valuetext$).*"
    r"|[ov]:(?!href).*|epub:type|contextref|unitref|decimals|format|scale|continuedat"
)
_DRAWING_TEXTS = frozenset({*_LINKS, *_CAPTIONS})
# Names that a page gives to its own elements. They count only if made of someone's identifier.
_ELEMENT_NAMES = frozenset({*_NAMING, "for", "form", "list"})
_IDENTIFIER = re.compile(r"(?<![^\W\d])\d(?:[-./ ]?\d){7}|\w@\w")
_SAYS_NOTHING = re.compile(r"true|false|null|on|off|\W*+\w?\W*+", re.IGNORECASE)
# Style sheets, scripts, icons, and pictures attached to the same mail.
_PAGE_RESOURCE = re.compile(r"[\w./:-]+\.(css|js|ico|woff2?)(\?(v|ver)=[\w.]+)?|cid:\S+", re.ASCII)
# Of <meta>, and the hidden fields that guard a form against forgery.
_PAGE_SETTINGS = re.compile(
    r"viewport|robots|generator|originator|progid|referrer|.*color.*|.*content-.*"
    r"|x-ua-compatible|format-detection|msapplication-.*|.*-verification"
    r"|.*[cx]srf.*|(authenticity|form)?_token|__(requestverificationtoken|eventvalidation)",
    re.IGNORECASE,
)


def attribute_line(attributes: Mapping[str, str], *, in_drawing: bool = False) -> str:
    """
    >>> attribute_line({"class": "row", "data-name": "Jana Malá", "data-birth-date": "1984-03-09"})
    'name: Jana Malá; birth_date: 1984-03-09'
    >>> attribute_line({"type": "hidden", "name": "bsn", "value": "111222333"})
    'bsn: 111222333'
    >>> attribute_line({"d": "M 10 20 L 30 40", "aria-label": "Map"}, in_drawing=True)
    'Map'
    """
    return "; ".join(filter(None, _fields(attributes, in_drawing)))


def is_identifier(text: str) -> bool:
    """Whether a name in the markup holds a long number or a mail address."""
    return _IDENTIFIER.search(text) is not None


def _fields(attributes: Mapping[str, str], in_drawing: bool) -> Iterator[str]:
    for name, written in attributes.items():
        if not _may_hold_text(name, in_drawing):
            continue
        value = " ".join(written.split())
        if is_identifier(name):  # a piece of a value that lacks its quotes
            yield name
        if _SAYS_NOTHING.fullmatch(value):
            continue
        if name in _LINKS or is_link(value):
            yield "" if _PAGE_RESOURCE.fullmatch(value) else link_text(value)
        elif name in _CAPTIONS:
            yield value
        elif name in _VALUES:
            label = next(filter(None, map(attributes.get, _NAMING)), name)
            if not _PAGE_SETTINGS.fullmatch(label):
                yield f"{_label(label)}: {value}"
        elif name not in _ELEMENT_NAMES or " " in value or is_identifier(value):
            yield f"{_label(name)}: {value}"


@lru_cache(maxsize=1024)
def _may_hold_text(name: str, in_drawing: bool) -> bool:
    if name.startswith("data-"):
        return True
    return name in _DRAWING_TEXTS if in_drawing else not _PRESENTATION.fullmatch(name)


def _label(name: str) -> str:
    """
    >>> _label("data-date-of-birth"), _label("employee[bsn]"), _label("ctl00$txtName")
    ('date_of_birth', 'employee_bsn', 'ctl00_txtName')
    """
    return re.sub(r"[^\w ]+", "_", name.removeprefix("data-")).rstrip("_")
