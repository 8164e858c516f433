"""Keeps the sentences and form lines that are about the subject.

A sentence is about the people whom it names, or else about whom the text before it was. So a
sentence about someone else goes whole, whether or not the detector knows what it tells of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise, takewhile

from scanner.redaction.data_subject import Fit
from scanner.redaction.subject.mentions import Mention, MentionsAt, adopt_addresses
from scanner.redaction.subject.sentences import Sentence, sentences_of
from scanner.redaction.subject.unnamed import about_unnamed
from scanner.redaction.subject.words import BESIDE_SUBJECT, PEOPLE, PRONOUNS, Trait, Word, has, keep

ROLE_STEM = 6  # letters, so that "tenant" and "tenants" are one role
LONGEST_FORM = 60  # lines that are searched for the name of its person
LONGEST_LETTER = 500  # sentences that are searched for its signature


class About(Enum):
    """Says whom a stretch of text is about."""

    SUBJECT = auto()
    NOBODY = auto()  # as far as is known, so it stays unless it tells something private
    OTHER = auto()  # or it is unclear


def keep_prose(
    words: list[Word], mentions: MentionsAt, is_subjects: bool, is_shared: bool = False
) -> bool:
    """Keep what is about the subject, and tell whether the text is about them alone.

    `is_subjects` says that the text is theirs until it names someone else, and `is_shared` that
    the document is about others too.
    """
    sentences = sentences_of(words, mentions)
    entries = {
        one.layout
        for one, other in pairwise(sentences)
        if one.layout and one.layout == other.layout and (one.opens_entry or other.opens_entry)
    }
    leads = [mention for each in sentences for mention in each.leads]
    follows_others = is_shared or bool(entries)
    is_shared = follows_others or _about(leads) == About.OTHER
    first = next((each for each in sentences if each.leads), None)
    if is_subjects or (first and not is_shared):
        start = About.SUBJECT
    elif not first or not any(each.is_subject for each in first.leads):
        start = About.OTHER
    else:
        opens_form = first.is_heading and _about(first.leads) == About.SUBJECT
        start = About.SUBJECT if opens_form and not follows_others else About.NOBODY
    reader = _Reader(sentences, entries, is_shared, topic=start, heading=start)
    if any(_about(each.mentions) == About.SUBJECT for each in sentences if each.is_signature):
        reader.author = About.SUBJECT
    for number, sentence in enumerate(sentences):
        reader.read(number, sentence)
    return start == About.SUBJECT and not (is_shared or reader.is_mail or reader.has_unnamed)


def _about(mentions: Iterable[Mention]) -> About | None:
    sides = {each.is_subject for each in mentions}
    return None if not sides else About.SUBJECT if all(sides) else About.OTHER


@dataclass
class _Reader:
    """Follows whom a text is about, from sentence to sentence."""

    sentences: list[Sentence]
    entries: set[tuple[str, ...]]  # the layouts of lines that each stand for someone, as in a log
    is_shared: bool
    topic: About  # of the last sentence
    heading: About  # of the document or section, to which a new paragraph returns
    author: About | None = None
    addressee: About | None = None
    is_mail: bool = False
    has_other_lead: bool = False  # so what the subject writes may be of that person
    has_unnamed: bool = False
    subject_acts: bool = False
    has_email_field: bool = False
    follows_bystander: bool = False  # the last line of a form named a manager or the like
    depth: int = 0  # of quotation
    # The author, addressee and heading at each depth, for answers between quoted lines.
    quotations: dict[int, tuple[About | None, About | None, About]] = field(default_factory=dict)
    roles: dict[str, About] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)  # of the form that is being read

    def read(self, number: int, sentence: Sentence) -> None:
        if sentence.opens_paragraph and sentence.text and sentence.quote_depth != self.depth:
            self._change_quotation(sentence.quote_depth, self.sentences[number - 1])
        if sentence.mail_header:
            self._read_mail_header(sentence)
        elif sentence.is_greeting or (self.is_mail and sentence.is_vocative):
            self._read_greeting(number, sentence)
        else:
            self._start_sentence(number, sentence)
            self._reject_lone_names(sentence)
            if sentence.is_email_field:
                self._read_email_field(sentence)
            (self._read_named if sentence.mentions else self._read_unnamed)(sentence)
            self._remove_unnamed_people(sentence, self.sentences[number - 1])
        keep(word for each in sentence.mentions if each.is_subject for word in each.words)

    def _remove_unnamed_people(self, sentence: Sentence, before: Sentence) -> None:
        words = about_unnamed(sentence, self._is_subjects_role)
        if sentence.is_chat_line:  # "Eva: he is off again", "Eva: how was the chemo?"
            is_delicate = has([*before.words, *sentence.words], Trait.SENSITIVE)
            is_reply = is_delicate and not has(sentence.words, Trait.SPEAKER)
            words = sentence.words if is_reply or has(sentence.words, Trait.THIRD_PERSON) else words
        for word in words:
            word.is_kept, self.has_unnamed = False, True
        if words and not (sentence.is_heading and sentence.label):
            self.topic = About.OTHER

    def _is_subjects_role(self, word: Word) -> bool:
        """Tell whether "the patient" is the subject, as it is in a file about them alone."""
        if about := self.roles.get(_role(word)):
            return about == About.SUBJECT
        is_alone = not (self.is_shared or self.is_mail or self.addressee == About.SUBJECT)
        return is_alone and has([word], Trait.USUAL_ROLE)

    def _change_quotation(self, depth: int, before: Sentence) -> None:
        """Go into quoted text, which is someone else's unless a header says so, or out of it."""
        if before.mail_header != Trait.SENDER:
            self.quotations[self.depth] = self.author, self.addressee, self.heading
            saved = self.quotations.get(depth, (About.OTHER, None, About.OTHER))
            self.author, self.addressee, self.heading = saved
            self.topic = self.heading
        self.depth = depth

    def _read_mail_header(self, sentence: Sentence) -> None:
        about = _about(sentence.mentions)
        if sentence.mail_header == Trait.SENDER:
            self.quotations[self.depth] = self.author, self.addressee, self.heading
            self.addressee = self.author if has(sentence.words, Trait.WROTE) else None
            self.author = self.topic = self.heading = about or About.OTHER
            self.is_mail = True
        elif about and self.addressee != About.OTHER:
            self.addressee = about
        self._note_other_addressee()
        keep(sentence.words if about == About.SUBJECT else sentence.label)

    def _read_greeting(self, number: int, sentence: Sentence) -> None:
        for each in sentence.mentions if self.is_mail and self.addressee == About.SUBJECT else ():
            each.is_subject |= each.fit == Fit.PART  # the header has told which Eva it is
        self.addressee = about = _about(sentence.mentions) or About.OTHER
        if self.is_mail:
            self._note_other_addressee()
            self.topic = self.heading
        else:
            letter = self.sentences[number : number + LONGEST_LETTER]
            signed = next((each.mentions for each in letter if each.is_signature), [])
            self.author = _about(signed) or About.OTHER
            self.topic = self.heading = about
            if self.author == About.SUBJECT != about and not self.has_other_lead:
                self.topic = self.heading = About.NOBODY
        if about == About.SUBJECT and sentence.is_heading:
            keep(sentence.words)
        elif sentence.is_greeting:
            keep(sentence.text[:1])

    def _note_other_addressee(self) -> None:
        """Note that what is written to someone else may be about that person."""
        if self.heading == About.SUBJECT and self.addressee == About.OTHER:
            self.heading = About.OTHER if self.author == About.OTHER else About.NOBODY
            self.topic = self.topic if self.author == About.OTHER else About.NOBODY

    def _start_sentence(self, number: int, sentence: Sentence) -> None:
        """Return to the heading in a new paragraph, unless the next person's form starts there."""
        label = "".join(word.text for word in sentence.label).casefold()
        opens_form = sentence.opens_section or label in self.labels
        is_in_form = (
            sentence.is_heading and not opens_form and self.sentences[number - 1].is_heading
        )
        goes_on = is_in_form or has(sentence.words, Trait.THIRD_PERSON)
        is_between_others = self.author == self.addressee == About.OTHER
        if (sentence.opens_paragraph or is_between_others) and not goes_on:
            self.topic = self.heading
        self.labels = (set() if opens_form else self.labels) | {label} - {""}
        if sentence.is_title and not sentence.mentions and self._has_section_for_each:
            self.topic = self.heading = About.OTHER
        if opens_form and sentence.is_heading and self.is_shared:
            following = self.sentences[number + 1 : number + LONGEST_FORM]
            form = [sentence, *takewhile(lambda s: s.is_heading and not s.opens_section, following)]
            about = _about(next((each.principals for each in form if each.principals), []))
            if about and about != self.heading:  # lines above the subject's name may end another's
                self.topic = self.heading = About.NOBODY if about == About.SUBJECT else about

    @cached_property
    def _has_section_for_each(self) -> bool:
        titles = [each for each in self.sentences if each.is_title]
        named = {_about(each.principals) for each in titles}
        has_unnamed = any(has(each.words[-1:], PEOPLE) for each in titles if not each.mentions)
        return About.SUBJECT in named and (About.OTHER in named or has_unnamed)

    def _reject_lone_names(self, sentence: Sentence) -> None:
        """Take a lone name for a namesake's if the subject writes the text, or is written to."""
        is_party = About.SUBJECT in (self.author, self.addressee)
        for mention in sentence.mentions if is_party else ():
            is_in_sentence = len(sentence.text) > len(mention.words) + 1 and not sentence.label
            if mention.fit == Fit.PART and len(mention.name) == 1 and is_in_sentence:
                mention.is_subject = sentence.is_signature and mention.is_subject

    def _read_email_field(self, sentence: Sentence) -> None:
        """Take the first one of the subject's form for theirs. A second may be another's."""
        is_in_form = self.topic == About.SUBJECT and not sentence.opens_section
        if is_in_form and not (self.has_email_field or self.follows_bystander):
            adopt_addresses(sentence.mentions)
        self.has_email_field = True

    def _note_acting_for_another(self, sentence: Sentence) -> None:
        """Remember "Manager: Eva": what she then says or does in another's file is about them."""
        if sentence.is_heading and any(each.is_subject for each in sentence.mentions):
            self.subject_acts = sentence.is_work_field
        elif self.subject_acts and self.has_other_lead:
            sentence.principals = [each for each in sentence.principals if not each.is_subject]

    def _read_named(self, sentence: Sentence) -> None:
        self._note_acting_for_another(sentence)
        if _about(sentence.leads) == About.OTHER and not has(sentence.words, Trait.ROLE):
            self.roles.clear()  # this person may be "the patient" from here on
        for number, (clause, named) in enumerate(sentence.parts_by_person()):
            if about := _about(each for each in named if each in sentence.principals):
                self.roles |= {_role(word): about for word in clause if word.traits & Trait.ROLE}
            if not number or not has(clause, Trait.SENSITIVE | Trait.THIRD_PERSON):
                keep(self._own_part(clause, named, sentence))
        others = [mention for mention in sentence.mentions if not mention.is_subject]
        about = _about(sentence.principals)
        is_aside = sentence.is_heading and not (about or sentence.is_signature)
        self.follows_bystander = is_aside and bool(others)
        if is_aside and self.topic != About.OTHER:
            keep(sentence.label)
        may_be_no_name = bool(others) and all(each.is_doubtful for each in sentence.mentions)
        if is_aside and (sentence.is_work_field or (may_be_no_name and sentence.label)):
            return  # the form goes on about its own person
        if others:
            self.topic = (
                About.NOBODY if may_be_no_name and self.topic != About.OTHER else About.OTHER
            )
        elif about or sentence.is_signature:
            self.topic = About.SUBJECT
        lead = _about(sentence.mentions if sentence.is_signature else sentence.leads)
        is_entry = sentence.layout in self.entries
        if lead == About.OTHER or (lead and sentence.is_heading and not is_entry):
            self.heading, self.has_other_lead = lead, lead == About.OTHER
            if not sentence.is_signature:
                self._note_other_addressee()

    def _own_part(self, clause: list[Word], named: list[Mention], sentence: Sentence) -> list[Word]:
        """Give a clause as far as the first name of someone else, if it is about the subject."""
        other = next((mention for mention in named if not mention.is_subject), None)
        before = list(takewhile(lambda mention: mention is not other, named))
        own = clause[: clause.index(other.words[0])] if other else clause
        if before and not any(each in sentence.principals for each in before):  # the subject acts
            is_safe = self.topic == About.SUBJECT or not has(own, Trait.PRIVATE)
            stands_alone = sentence.is_heading or self.topic != About.OTHER
            return own if sentence.is_signature or (is_safe and stands_alone) else []
        if other in sentence.principals and (not before or has(own, Trait.PRIVATE)):
            return []
        about = self._about_words(own, About.SUBJECT if before else self.topic)
        return own if about == About.SUBJECT else []

    def _read_unnamed(self, sentence: Sentence) -> None:
        words = sentence.words
        self.follows_bystander &= sentence.is_heading and has(words, Trait.CONTACT)
        is_of_number = has(words, Trait.KEY) and not (sentence.is_heading or has(words, PRONOUNS))
        if is_of_number or has(sentence.label, BESIDE_SUBJECT) or sentence.layout in self.entries:
            about = About.OTHER
        else:
            about = self._about_words(words, self.topic)
        is_harmless = about == About.NOBODY and not has(words, Trait.PRIVATE)
        if (about == About.SUBJECT or is_harmless) and not self.follows_bystander:
            keep(words)
        self.topic = about

    def _about_words(self, words: list[Word], topic: About) -> About:
        """Follow "I", "you" and roles. A private word is about the last of them before it."""
        sides: list[About] = []
        for word in words:
            sides += filter(None, [self._referent(word)])
            if sides[-1:] == [About.OTHER] and word.traits & Trait.PRIVATE:
                return About.OTHER
        speaks = self.author == About.OTHER and has(words, Trait.SPEAKER)
        is_party = About.SUBJECT in (self.author, self.addressee)
        if is_party and self.is_shared and has(words, Trait.THIRD_PERSON):
            return About.OTHER
        if speaks and has(words, Trait.SENSITIVE):
            return About.OTHER
        if sides[-1:] == [About.SUBJECT]:
            return About.SUBJECT
        is_reply = sides and self.author == About.SUBJECT
        return About.OTHER if is_reply or (speaks and About.SUBJECT not in sides) else topic

    def _referent(self, word: Word) -> About | None:
        if word.traits & Trait.SPEAKER:
            is_reporting = self.author == About.SUBJECT and self.has_other_lead and not self.is_mail
            return None if is_reporting else self.author
        if word.traits & Trait.ADDRESSEE:
            return self.addressee or (About.OTHER if self.is_shared else None)
        return self.roles.get(_role(word)) if word.traits & Trait.ROLE else None


def _role(word: Word) -> str:
    return word.text.casefold()[:ROLE_STEM]
