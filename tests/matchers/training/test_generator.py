import random

import pytest

from dbs.lexicons import LANGUAGES
from dbs.lexicons.local import WRITTEN_LANGUAGES, local
from matchers.declarations.matters import IN_OTHER_WORDS
from matchers.labels import TAGGED_LABELS
from matchers.ownership import TOPICS
from matchers.training.generator import TRAINABLE_LANGUAGES, Draft, Grammar, read_grammar
from matchers.training.notation import parse
from scanner.redaction.pseudonyms.names import CHOICES

ENGLISH = next(language for language in LANGUAGES if language.code == "en")


@pytest.mark.parametrize("language", TRAINABLE_LANGUAGES, ids=lambda language: language.code)
def test_every_template_and_list_line_expands_to_known_labels(language):
    grammar = read_grammar(language)
    lines = [line for listed in grammar.lists.values() for line in listed]
    labels = set()
    for template in [*lines, *(template for template, _ in grammar.documents)]:
        draft = Draft(grammar, random.Random(len(labels)))
        draft.write(template)
        labels |= {span.label for span in draft.spans}
    assert labels == set(TAGGED_LABELS)
    assert set().union(*(private for _, private in grammar.documents)) == set(TOPICS.values()) - {
        IN_OTHER_WORDS.kind
    }


@pytest.mark.parametrize("language", TRAINABLE_LANGUAGES, ids=lambda language: language.code)
def test_a_language_that_can_be_trained_has_stand_ins(language):
    assert language in WRITTEN_LANGUAGES
    own = local(language)
    lists = [*own.given_names.values(), own.surnames, own.streets, own.towns]
    assert min(map(len, lists)) >= CHOICES
    assert {len(row.split()) for row in own.months} == {12}


def test_the_outermost_label_wins_and_a_numbered_person_stays_the_same():
    draft = Draft(Grammar(ENGLISH, [], {}), random.Random(1))
    draft.write(parse("[ORG:{man1.given} Ltd] of {man1.given}"))
    firm, person = (draft.text[span.start : span.end] for span in draft.spans)
    assert [span.label for span in draft.spans] == ["ORG", "PERSON"]
    assert firm == f"{person} Ltd"
