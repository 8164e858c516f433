"""Sorts the tokens of an RTF document into its stories, properties and embedded files."""

from collections import defaultdict
from dataclasses import dataclass, replace

from extractors.binary import UTF_16, WESTERN, encoding_of
from extractors.limits import too_large
from extractors.text.stories import DELETED, HIDDEN_TEXT, MAIN, VARIABLES, end_unseen_runs
from extractors.word import rtf_words as words
from extractors.word.marks import MarkedFlow
from extractors.word.rtf_extras import Extras, Gathering
from extractors.word.rtf_tokens import BINARY, TEXT

MAX_GROUP_DEPTH = 10_000
BODY_LEVEL = 9  # in the outline


@dataclass(slots=True)
class _Group:
    """What holds until the closing brace."""

    story: str = MAIN
    gathering: Gathering | None = None
    font: int | None = None
    is_fontless: bool = False
    fallback_length: int = 1  # of the spelling for older programs after each Unicode character
    in_table: bool = False
    in_heading: bool = False
    is_deleted: bool = False
    is_hidden: bool = False
    objects_before: int = 0  # this group's own object
    in_preview: bool = False  # of an embedded object, which is itself read


class Document:
    def __init__(self) -> None:
        self.flows: defaultdict[str, MarkedFlow] = defaultdict(MarkedFlow, {MAIN: MarkedFlow()})
        self.extras = Extras()
        self._group = _Group()
        self._outer: list[_Group] = []
        self._skipped_depth = self._fallback_left = 0
        self._is_optional = self._before_fallback = False
        self._high_surrogate = ""
        self._encoding = WESTERN
        self._default_font: int | None = None
        self._font_encodings: dict[int | None, str] = {}

    @property
    def is_complete(self) -> bool:
        return not self._outer

    def take(self, word: str, number: int | None, content: bytes) -> None:
        if self._skipped_depth:
            self._skipped_depth += (word == "{") - (word == "}")
            if not self._skipped_depth:
                self._close()
        elif word == TEXT:
            self._take_text(content)
        elif word == "{":
            if len(self._outer) == MAX_GROUP_DEPTH:
                raise too_large("levels of groups", MAX_GROUP_DEPTH)
            self._outer.append(self._group)
            self._group, self._fallback_left = replace(self._group), 0
            self._skipped_depth, self._before_fallback = int(self._before_fallback), False
        elif word == "}":
            self._close()
        elif word == BINARY and self._group.gathering:
            self._group.gathering.binary = content
        else:
            self._take_word(word, number)

    def _take_text(self, content: bytes) -> None:
        skipped = min(self._fallback_left, len(content))
        self._fallback_left -= skipped
        font = self._default_font if self._group.font is None else self._group.font
        of_font = None if self._group.is_fontless else self._font_encodings.get(font)
        encoding = of_font or self._encoding
        self._write(content[skipped:].decode(encoding, errors="replace"))

    def _take_word(self, word: str, number: int | None) -> None:
        group = self._group
        is_optional, self._is_optional = self._is_optional, word == "*"
        group.is_fontless |= word in words.FONTLESS
        if word in words.STORIES:
            group.story, group.gathering, group.in_table = words.STORIES[word], None, False
        elif word == "pict" and group.in_preview:
            self._skipped_depth = 1
        elif word in words.GATHERED:
            group.gathering = Gathering(word)
        elif word in words.SKIPPED or (is_optional and word not in words.ENTERED):
            self._skipped_depth = 1
        elif word in words.CHARACTERS:
            self._write(words.CHARACTERS[word])
        elif word in words.PARAGRAPH_ENDS and group.gathering:
            self._write("\n")
        elif word in words.PARAGRAPH_ENDS:
            self.flows[group.story].mark_paragraph(
                in_table=group.in_table, is_heading=group.in_heading
            )
            end_unseen_runs(self.flows)
        elif word in words.DOCUMENT_CODE_PAGES:
            self._encoding = encoding_of(words.DOCUMENT_CODE_PAGES[word])
        else:
            self._take_setting(word, number, group)

    def _take_setting(self, word: str, number: int | None, group: _Group) -> None:
        match word:
            case "f":
                group.font, group.is_fontless = number, False
            case "plain":
                group.font, group.is_deleted, group.is_hidden = None, False, False
            case "pard" | "intbl":
                group.in_table, group.in_heading = word == "intbl", False
            case "outlinelevel":
                group.in_heading = number != BODY_LEVEL
            case "u" if number is not None:
                self._write_unit(chr(number % 0x10000))
                self._fallback_left = group.fallback_length
            case "uc":
                group.fallback_length = max(number or 0, 0)
            case "cell":
                self.flows[group.story].mark_cell()
                end_unseen_runs(self.flows)
            case "row":
                self.flows[group.story].mark_row()
            case "deleted":
                group.is_deleted = number != 0
            case "v":
                group.is_hidden = number != 0
            case "fcharset" if number in words.FONT_CODE_PAGES:
                self._font_encodings[group.font] = encoding_of(words.FONT_CODE_PAGES[number])
            case "cpg" if number:  # a font's code page, which overrules its character set
                self._font_encodings[group.font] = encoding_of(number)
            case "deff":
                self._default_font = number
            case "ansicpg" if number:
                self._encoding = encoding_of(number)
            case "upr":  # the same twice: for older programs, and then in Unicode
                self._before_fallback = True
            case "object":
                group.objects_before = len(self.extras.objects)
            case "result":  # of a linked or empty object, it is all that the file holds
                own = self.extras.objects[group.objects_before :]
                group.in_preview = any(map(Gathering.is_embedded_object, own[-1:]))
            case "dibitmap" if group.gathering:
                group.gathering.is_bitmap = True

    def _write_unit(self, unit: str) -> None:
        """A character past U+FFFF comes as two units."""
        if "\ud800" <= unit <= "\udbff":
            self._high_surrogate = unit
        else:
            units, self._high_surrogate = self._high_surrogate + unit, ""
            self._write(units.encode(UTF_16, "surrogatepass").decode(UTF_16, "replace"))

    def _write(self, text: str) -> None:
        group = self._group
        if group.gathering:
            group.gathering.texts.append(text)
        elif group.is_deleted or group.is_hidden:
            self.flows[DELETED if group.is_deleted else HIDDEN_TEXT].write(text)
        elif text:
            self.flows[group.story].write(text)
            end_unseen_runs(self.flows)

    def _close(self) -> None:
        closed, self._fallback_left = self._group, 0
        self._group = self._outer.pop() if self._outer else _Group()
        if closed.story != self._group.story or closed.story == VARIABLES:
            self.flows[closed.story].mark_paragraph(in_table=False)
        if closed.gathering and closed.gathering is not self._group.gathering:
            self.extras.add(closed.gathering)
