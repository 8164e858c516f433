"""Learn the weights of the ownership cues: `python -m matchers.training.ownership DATA`.

A page says which private things it tells, but not in which words. So a topic counts
as told when its most private-looking mention does: multiple-instance logistic regression.
"""

import argparse
import json
import random
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from dbs.lexicons import LANGUAGES_FOLDER
from matchers.arrays import Mask
from matchers.corpus import read_documents
from matchers.declarations.cues import CUES
from matchers.declarations.matters import IN_OTHER_WORDS, MATTERS
from matchers.detector import Detector
from matchers.ownership import BIAS, TOPICS, WEIGHTS_FILE, by_topic, cue_table
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.training.generator import TRAINABLE_LANGUAGES, Draft, read_grammar, read_marked

FILLINGS = 2
# The tagger was trained on the templates, and is better on them than it will ever be in use.
GENERATED_WEIGHT = 0.1
# Long prose that names people and speaks of illness, pay and crime, hardly ever of theirs.
PUBLIC_TEXTS = (
    "cuad_contracts-en",
    "wikipedia-en",
    "pirati_praha-cs",
    "parliament-nl",
    "riksdag_interpellations-sv",
    "ud_lassysmall-nl",
)
# News does tell of people's illnesses and crimes, in the words of a private letter.
NEWS = ("wikinews-en", *(f"ntrex-{language.code}" for language in TRAINABLE_LANGUAGES))
NEWS_WEIGHT = 0.3
PUBLIC_PAGES = 150
PAGE_CHARACTERS = 3_000
NAMES = sorted(set(TOPICS.values()))
# Topics of a family share most of their weights, since each has few examples of its own.
FAMILIES = {"address": 0, "account": 0, "birth": 1}
OTHER_FAMILY = 2
SHARED_PENALTY, OWN_PENALTY = 4e-4, 8e-4
# A wrong topic in a document that is sensitive anyway does little harm.
WEIGHT_IN_SENSITIVE = 0.3
EVERY_MENTION_WEIGHT = 0.15
BIAS_SCALE = 3.0  # a bias is penalised less than a cue
STEPS = 600


@dataclass(frozen=True)
class Page:
    text: str
    private: frozenset[str] = frozenset()
    weight: float = 1.0
    headers = group = None  # it is running text
    fields = names = ()


@dataclass(frozen=True)
class Bag:
    """All the mentions of one topic in one page."""

    topic: str
    cues: Mask
    page: Page

    @property
    def is_told(self) -> bool:
        meant = (
            {each.kind for each in MATTERS} if self.topic == IN_OTHER_WORDS.kind else {self.topic}
        )
        return not meant.isdisjoint(self.page.private)


def generated_pages(rng: random.Random) -> Iterator[Page]:
    for grammar in map(read_grammar, TRAINABLE_LANGUAGES):
        for template, private in grammar.documents * FILLINGS:
            draft = Draft(grammar, rng)
            draft.write(template)
            yield Page(draft.text, private, GENERATED_WEIGHT)


def written_pages() -> Iterator[Page]:
    for path in sorted(LANGUAGES_FOLDER.glob("*/grammar/pages/*.txt")):
        yield from (Page(text, private) for text, private in read_marked(path))


def public_pages(data: Path, rng: random.Random) -> Iterator[Page]:
    for name in (*PUBLIC_TEXTS, *NEWS):
        documents = list(read_documents(data / "text" / f"{name}.jsonl.gz"))[::2]
        pages = [
            page
            for document in rng.sample(documents, min(PUBLIC_PAGES, len(documents)))
            for page in textwrap.wrap(document.text, PAGE_CHARACTERS, replace_whitespace=False)
        ]
        for page in rng.sample(pages, min(PUBLIC_PAGES, len(pages))):
            yield Page(page, weight=NEWS_WEIGHT if name in NEWS else 1)


def bags_of(pages: Iterable[Page]) -> Iterator[Bag]:
    detector = Detector(BiLstmTagger(SHIPPED_MODEL))
    for page in pages:
        tables: dict[str, list[Mask]] = {}
        for _, _, matches, _ in detector.match([page]):
            for matched in matches:
                for topic, chosen in by_topic(matched).items():
                    tables.setdefault(topic, []).append(cue_table(matched.spans[chosen]))
        yield from (Bag(topic, np.vstack(rows), page) for topic, rows in tables.items())


def learn(bags: list[Bag]) -> dict[str, dict[str, float]]:
    owners = torch.repeat_interleave(torch.tensor([len(bag.cues) for bag in bags]))
    cues = torch.from_numpy(np.vstack([bag.cues for bag in bags])).float()
    cues = torch.hstack([cues, torch.full((len(cues), 1), BIAS_SCALE)])
    topics = torch.tensor([NAMES.index(bag.topic) for bag in bags])[owners]
    told = torch.tensor([float(bag.is_told) for bag in bags])
    importance = torch.tensor(
        [
            bag.page.weight * (WEIGHT_IN_SENSITIVE if bag.page.private and not bag.is_told else 1)
            for bag in bags
        ]
    )
    families = torch.tensor([FAMILIES.get(name, OTHER_FAMILY) for name in NAMES])
    shared = torch.zeros(OTHER_FAMILY + 1, cues.shape[1], requires_grad=True)
    own = torch.zeros(len(NAMES), cues.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([shared, own], lr=0.03)
    for _ in range(STEPS):
        odds = (cues @ (shared[families] + own).T).gather(1, topics[:, None])[:, 0]
        best, mean = (
            torch.zeros(len(bags)).scatter_reduce(0, owners, odds, how, include_self=False)
            for how in ("amax", "mean")
        )
        loss = (
            binary_cross_entropy_with_logits(best, told, importance)
            + EVERY_MENTION_WEIGHT * binary_cross_entropy_with_logits(mean, told, importance)
            + SHARED_PENALTY * shared.square().sum()
            + OWN_PENALTY * own.square().sum()
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    weights = (shared[families] + own).detach()
    weights[:, -1] *= BIAS_SCALE
    return {
        name: {cue: round(weight, 2) for cue, weight in zip([*CUES, BIAS], row, strict=True)}
        for name, row in zip(NAMES, weights.tolist(), strict=True)
    }


def write_weights(weights: dict[str, dict[str, float]]) -> None:
    WEIGHTS_FILE.write_bytes(json.dumps(weights, indent=1).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the corpora, in text/")
    rng = random.Random(0)
    pages = chain(
        written_pages(), generated_pages(rng), public_pages(parser.parse_args().data, rng)
    )
    write_weights(learn(list(bags_of(pages))))
