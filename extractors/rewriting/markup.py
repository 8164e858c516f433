"""An HTML body, rebuilt from its text and the markup that is known to hold no words."""

import re
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote

from extractors.blocks import Gap, PartKind, Place
from extractors.formats.html import is_inline
from extractors.rewriting.gaps import left_out
from extractors.rewriting.passages import Passage, Slot, prose

_KEPT_TAG = re.compile(
    "a|b|big|blockquote|body|br|caption|center|code|d[dlt]|div|em|font|h[1-6r]|html|i|li|[ou]l|p"
    "|pre|s|small|span|strike|strong|su[bp]|table|t(body|d|foot|h|head|r)|u"
)
_UNSHOWN = frozenset({"script", "style", "title"})
_EMBEDDED = frozenset({"img", "svg", "object", "embed", "iframe", "video", "audio"})
_KEPT_ATTRIBUTE = re.compile(
    "v?align|(bg)?color|border|cell(padding|spacing)|(col|row)span|dir|height|size|width"
)
_MEASURE = r"(?:#[\da-f]{3,8}|-?\d{0,4}\.?\d{1,2}(?:%|[a-z]{2})?|rgba?\([\d\s,.]{5,20}\))"
_KEYWORD = (
    "auto|black|blue|bold|bottom|center|collapse|gray|green|hidden|italic|justify|left|"
    "line-through|ltr|middle|none|normal|red|right|rtl|solid|top|underline|white|yellow"
)
_LOOKS = re.compile(rf"\s*(?:(?:{_MEASURE}|{_KEYWORD})(?:\s+|$)){{1,4}}", re.IGNORECASE)
_PROPERTY = re.compile(
    r"(background|border|font|line|margin|padding|text|vertical)"
    r"(-(align|bottom|collapse|color|decoration|height|left|right|size|style|top|weight))?"
    r"|color|display|height|visibility|width"
)
_LINK = re.compile(r"(?:https?://|mailto:|tel:)", re.IGNORECASE)


class Markup(HTMLParser):
    """Feed it a page, have its `passages` edited, and take what is `written`."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.left_out: list[Gap] = []
        self._place = place
        self._pieces: list[str | Slot | tuple[str, str, Slot]] = []  # markup, text or a link
        self._lines: list[list[Slot]] = [[]]
        self._links: list[list[Slot]] = []
        self._is_unshown = False

    def passages(self) -> list[Passage]:
        return [
            prose(self._lines, self._place),
            prose(self._links, self._place.within(PartKind.LINKS)),
        ]

    def written(self) -> str:
        return "".join(map(_written, self._pieces))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._is_unshown = tag in _UNSHOWN
        if tag in _EMBEDDED:
            self.left_out.append(left_out("a picture or embedded object", self._place))
        attributes = {name: value or "" for name, value in attrs}
        self._add_tag(tag, f"<{tag}{_looks(attributes)}")
        if tag == "a" and _LINK.match(target := attributes.get("href", "")):
            self._links.append([Slot(unquote(target))])
            self._pieces.insert(-1, (target, unquote(target), self._links[-1][0]))

    def handle_endtag(self, tag: str) -> None:
        self._is_unshown = False
        if tag not in ("br", "hr"):
            self._add_tag(tag, f"</{tag}")

    def handle_data(self, data: str) -> None:
        if not self._is_unshown:
            slot = Slot(data)
            self._pieces.append(slot)
            self._lines[-1].append(slot)

    def _add_tag(self, tag: str, opening: str) -> None:
        if _KEPT_TAG.fullmatch(tag):
            self._pieces += opening, ">"
        elif not is_inline(tag):
            self._pieces.append("\n")
        if not is_inline(tag):
            self._lines.append([])


def _written(piece: str | Slot | tuple[str, str, Slot]) -> str:
    if isinstance(piece, str):
        return piece
    if isinstance(piece, Slot):
        return escape(piece.text, quote=False)
    target, shown, slot = piece  # an edited link would lead nowhere, or to a stranger
    return f' href="{escape(target)}"' if slot.text == shown else ""


def _looks(attributes: dict[str, str]) -> str:
    kept = {
        name: value
        for name, value in attributes.items()
        if _KEPT_ATTRIBUTE.fullmatch(name) and _LOOKS.fullmatch(value)
    }
    declarations = (each.partition(":") for each in attributes.get("style", "").split(";"))
    if style := ";".join(
        f"{name.strip()}:{value.strip()}"
        for name, _, value in declarations
        if _PROPERTY.fullmatch(name.strip().lower()) and _LOOKS.fullmatch(value)
    ):
        kept["style"] = style
    return "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
