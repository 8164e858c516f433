"""Cuts prose into sentences, and tells headings, form lines and mail headers from the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, groupby, islice, pairwise, takewhile

from matchers.records.meaning import NAMES, Meaning, meaning_of
from matchers.words import Space
from scanner.redaction.subject.mentions import Mention, MentionsAt
from scanner.redaction.subject.words import BESIDE_SUBJECT, Trait, Word, has, lines_of

LONGEST_LABEL = 6  # words and signs
LONGEST_HEADING = 8  # words
OPENING = 4  # words, in which a running sentence names whom it is about
SHORTEST_WRAPPED_LINE = 50  # characters
LAYOUT_LENGTH = 8
LONGEST_SIGNATURE = 3  # lines
LONGEST_ABBREVIATION = 3  # letters
FULL_STOPS = (".", "!", "?")
BULLETS = ("-", "*", "•", "–")


@dataclass(eq=False)
class Sentence:
    """Holds a sentence, or a line that stands by itself."""

    words: list[Word]
    mentions: list[Mention]
    opens_paragraph: bool = True
    opens_section: bool = False  # after an empty line, or on a new page
    may_sign: bool = False  # it follows a closing formula, or ends the text

    @cached_property
    def text(self) -> list[Word]:
        """Give the words without the signs that quote a mail or open a list item."""
        return list(dropwhile(lambda word: not word.text.isalnum(), self.words))

    @property
    def quote_depth(self) -> int:
        return sum(word.text == ">" for word in self.words[: len(self.words) - len(self.text)])

    @cached_property
    def label(self) -> list[Word]:
        """Give the words that name a value, as "Manager:" does in "Manager: Eva Lind"."""
        for number, (before, word) in enumerate(pairwise(self.text[: LONGEST_LABEL + 1]), 1):
            if word.space == Space.CELL:
                return self.text[:number]
            if word.text == ":" and not before.text.isdigit():
                return self.text[: number + 1]
        return []

    @cached_property
    def is_heading(self) -> bool:
        """Tell a heading or a form's line, which says whom the next lines are about."""
        is_short = sum(word.text.isalpha() for word in self.words) <= LONGEST_HEADING
        is_bare = is_short and self.words[-1].text not in FULL_STOPS
        return self.opens_paragraph and (bool(self.label) or is_bare)

    @property
    def is_title(self) -> bool:
        return self.opens_section and self.is_heading and not (self.label or self.is_greeting)

    @property
    def is_greeting(self) -> bool:
        return bool(self.mentions) and has(self.text[:1], Trait.GREETING)

    @property
    def is_vocative(self) -> bool:
        """Tell a line such as "Eva," that greets without a word for it."""
        is_name_only = [each.words for each in self.mentions] == [self.text[:-1]]
        return self.is_heading and is_name_only and self.words[-1].text == ","

    @property
    def opens_entry(self) -> bool:
        """Tell whether it names someone as a log or a list of people does, and a form does not."""
        is_item = self.words[0].text in BULLETS
        return any(not is_item or each.words[0] is self.text[0] for each in self.mentions)

    @property
    def is_chat_line(self) -> bool:
        """Tell a line such as "09:02 Eva: ...", whose name is that of its writer."""
        ends = {mention.words[-1] for mention in self.mentions[:1]}
        is_said = any(one in ends and other.text == ":" for one, other in pairwise(self.words))
        return is_said and self.text[0].text.isdigit()

    @property
    def is_closing(self) -> bool:
        return has(self.text[:1], Trait.CLOSING) and len(self.text) <= LONGEST_LABEL

    @property
    def is_signature(self) -> bool:
        return bool(self.mentions) and self.is_heading and (self.may_sign or self.is_closing)

    @cached_property
    def mail_header(self) -> int:
        """Give SENDER for "From: Eva" or "Eva wrote:", RECIPIENT for "To: Eva", or else 0."""
        if not (self.mentions or any(word.text == "@" for word in self.words)):
            return 0  # "From: 1 May"
        if self.words[-1].text == ":" and has(self.words, Trait.WROTE):
            return Trait.SENDER
        is_field = self.opens_paragraph and 0 < len(self.label) <= 2
        return self.label[0].traits & (Trait.SENDER | Trait.RECIPIENT) if is_field else 0

    @cached_property
    def _meaning(self) -> Meaning:
        return meaning_of((" ".join(word.text for word in self.label),))

    @property
    def is_email_field(self) -> bool:
        is_anothers = self._meaning.role or has(self.label, BESIDE_SUBJECT)
        return "email" in self._meaning.holds and not is_anothers

    @cached_property
    def is_work_field(self) -> bool:
        """Tell a form's line such as "Reviewer: Eva Lind", after which the form goes on."""
        first, meaning = [each.words[0] for each in self.mentions[:1]], self._meaning
        is_unknown_field = self.label and not (meaning.role or meaning.holds & NAMES)
        traits = Trait.AT_WORK | (Trait.TITLED if is_unknown_field else 0)  # "Referrer: Dr Lind"
        return self.is_heading and (has(first, traits) or meaning.role == "work_role")

    @cached_property
    def principals(self) -> list[Mention]:
        """Give the people whom it is about, without those who only act in someone's affairs."""
        is_aside = self.is_signature or self.mail_header or has(self.label, BESIDE_SUBJECT)
        named = [] if is_aside else self.mentions
        return [each for each in named if not (each.is_doubtful or self._acts(each))]

    @cached_property
    def leads(self) -> list[Mention]:
        """Give the principals who may stay the topic, which the name in "or ask Eva" does not."""
        return [
            each
            for each in self.principals
            if each.is_subject
            or len(each.name) != 1
            or each.words[0] in self.text[:OPENING]
            or (self.is_heading and len(self.text) <= LONGEST_HEADING)
        ]

    def _acts(self, mention: Mention) -> bool:
        first = mention.words[0]
        if self.is_heading:
            if mention.is_subject and has(self.words[: self.words.index(first)][-1:], Trait.AGENT):
                return True  # "Notes taken by"
            is_value = (
                self.is_work_field and mention is self.mentions[0] and first not in self.label
            )
            return is_value or has([first], Trait.AT_WORK)
        return has([first], Trait.AT_WORK | Trait.TITLED) and first not in self.text[:OPENING]

    @cached_property
    def layout(self) -> tuple[str, ...]:
        """Give the order of its words, numbers and signs if it may be a log's or a list's entry."""
        if self.opens_paragraph and self.words[0].text in BULLETS:
            return (self.words[0].text,)
        kinds = (
            "0" if w.text.isdigit() else "a" if w.text.isalnum() else w.text for w in self.words
        )
        layout = tuple(islice((kind for kind, _ in groupby(kinds)), LAYOUT_LENGTH))
        is_plain = set(layout) <= {"a", ","} or self.words[-1].text in FULL_STOPS
        return () if is_plain or self.label or not self.opens_paragraph else layout

    def parts_by_person(self) -> Iterator[tuple[list[Word], list[Mention]]]:
        """Cut "Jan earns 30,000 and Eva 45,000" before "and", but not "Jan and Eva earn 30,000"."""
        words, start, named = self.words, 0, self.mentions[:1]
        places = {word: number for number, word in enumerate(words)}
        for before, mention in pairwise(self.mentions):
            reached, first = places.get(before.words[-1], len(words)), places[mention.words[0]]
            between = range(max(reached + 2, first - OPENING + 1), first)
            joints = [n for n in between if words[n].traits & Trait.CONJUNCTION]
            if joints and before.is_subject != mention.is_subject:
                yield words[start : joints[-1]], named
                start, named = joints[-1], []
            named.append(mention)
        yield words[start:], named


def sentences_of(words: list[Word], mentions: MentionsAt) -> list[Sentence]:
    sentences = list(_sentences(words, mentions))
    ending = takewhile(
        lambda each: each.is_heading and not (each.label or each.words[0].text in BULLETS),
        reversed(sentences[1:]),
    )
    for sentence in islice(ending, LONGEST_SIGNATURE):
        rest = (word for word in sentence.words if not word.traits & Trait.CONTACT)
        sentence.may_sign |= not has(rest, Trait.PRIVATE)
        if sentence.mentions or not sentence.may_sign:
            break
    return sentences


def _sentences(words: list[Word], mentions: MentionsAt) -> Iterator[Sentence]:
    in_mention = {each for word in words if word in mentions for each in mentions[word].words[1:]}
    before: Sentence | None = None
    for paragraph in _paragraphs(
        [part for line in lines_of(words) for part in _fields(line, mentions)]
    ):
        cuts = sorted({n for n in _cuts(paragraph) if paragraph[n] not in in_mention})
        for start, end in pairwise([0, *cuts, len(paragraph)]):
            own = paragraph[start:end]
            is_new_place = not before or before.words[0].block.place != own[0].block.place
            before = Sentence(
                own,
                [mentions[word] for word in own if word in mentions],
                opens_paragraph=not start,
                opens_section=is_new_place or own[0].space == Space.PARAGRAPH,
                may_sign=bool(before and before.is_closing and not before.mentions),
            )
            yield before


def _fields(line: list[Word], mentions: MentionsAt) -> list[list[Word]]:
    """Cut the row of a form that has two labels, each before its value."""
    cells = [number for number, word in enumerate(line) if number and word.space == Space.CELL]
    labels = [*line[: cells[0]], *line[cells[1] : cells[2]]] if len(cells) == 3 else []
    is_form = labels and not any(word in mentions or word.text.isdigit() for word in labels)
    return [line[: cells[1]], line[cells[1] :]] if is_form else [line]


def _cuts(words: list[Word]) -> Iterator[int]:
    """Yield where each sentence but the first starts. A greeting is one of its own."""
    if has(Sentence(words, []).text[:1], Trait.GREETING):
        commas = (n for n in range(1, len(words[:LONGEST_HEADING])) if words[n - 1].text == ",")
        yield from islice(commas, 1)
    for number in range(3, len(words)):  # so not after "1."
        last, stop, word = words[number - 2 : number + 1]
        is_abbreviated = (len(last.text) == 1 and last.text.isalpha()) or last.traits & Trait.TITLE
        is_stop = stop.text in FULL_STOPS and not (stop.text == "." and is_abbreviated)
        may_open = not word.text.islower() or len(last.text) > LONGEST_ABBREVIATION
        if is_stop and word.space > Space.NONE and word.text.isalpha() and may_open:
            yield number


def _paragraphs(lines: list[list[Word]]) -> Iterator[list[Word]]:
    paragraph: list[Word] = []
    for before, line in pairwise([[], *lines]):
        if before and not _is_wrapped(before, line):
            yield paragraph
            paragraph = []
        paragraph += line
    if paragraph:
        yield paragraph


def _is_wrapped(line: list[Word], following: list[Word]) -> bool:
    """Tell whether a line only ran out of room, so that its sentence goes on in the next."""
    one, other = Sentence(line, []), Sentence(following, [])
    if (
        line[-1].text in (*FULL_STOPS, ":", ">")
        or following[0].space != Space.LINE
        or following[0].block.place != line[0].block.place
        or following[0].text in BULLETS
        or other.label
        or (one.layout and one.layout == other.layout)
        or any(word.space == Space.CELL for word in (*line, *following))
    ):
        return False
    is_long = line[-1].end - line[0].start >= SHORTEST_WRAPPED_LINE
    is_prose = 3 * sum(word.text.islower() for word in line) > len(line)
    return (is_long and is_prose) or any(word.text.islower() for word in other.text[:1])
