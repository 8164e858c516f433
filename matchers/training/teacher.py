"""A large multilingual tagger that labels raw text for ours to learn from.

No labelled Czech may be shipped. The teacher learns names from Slovak and the other corpora, and
carries that over to Czech.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from rich.progress import track
from transformers import AutoModelForTokenClassification, AutoTokenizer

from matchers.documents import Document, tagged_spans, word_tags
from matchers.words import split_words

BASE_MODEL = "FacebookAI/xlm-roberta-base"
LABELS = ("PERSON", "LOCATION", "ORG")
TAGS = ("O", *(f"{place}-{label}" for label in LABELS for place in "BI"))
FROZEN_LAYERS = 6
PASSAGE_WORDS = 48
BATCH_PASSAGES = 8
LEARNING_RATE = 1e-4
UNSCORED = -100


class Teacher:
    def __init__(self) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(BASE_MODEL)
        self.model: Any = AutoModelForTokenClassification.from_pretrained(
            BASE_MODEL, num_labels=len(TAGS)
        )

    def learn(self, documents: Iterable[Document], words: int, rng: random.Random) -> None:
        passages = [passage for document in documents for passage in _passages(document)]
        passages = rng.choices(
            passages, [_interest(tags) for _, tags in passages], k=words // PASSAGE_WORDS
        )
        self.model.roberta.embeddings.requires_grad_(False)
        self.model.roberta.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        optimiser = torch.optim.AdamW(self.model.parameters())
        batches = range(0, len(passages), BATCH_PASSAGES)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, LEARNING_RATE, len(batches), pct_start=0.1, anneal_strategy="linear"
        )
        self.model.train()
        for first in track(batches, "Teaching the teacher"):
            forms, tags = zip(*passages[first : first + BATCH_PASSAGES], strict=True)
            inputs, first_pieces = self._encode(forms)
            targets = torch.full_like(inputs["input_ids"], UNSCORED)
            for row, pieces in enumerate(first_pieces):
                targets[row, pieces] = torch.tensor([TAGS.index(tag) for tag in tags[row]])
            self.model(**inputs, labels=targets).loss.backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    @torch.inference_mode()
    def label(self, texts: Iterable[str]) -> Iterator[Document]:
        self.model.eval()  # not quantised: with eight bits it misses a quarter of the names
        for words in map(split_words, texts):
            inputs, (pieces,) = self._encode([words.forms])
            best = self.model(**inputs).logits[0, pieces].argmax(-1)
            yield Document(words.text, tagged_spans(words, (TAGS[tag] for tag in best)))

    def _encode(self, passages: Sequence[list[str]]) -> tuple[Any, list[list[int]]]:
        """The model's inputs, and where each word's first piece stands in them."""
        inputs = self.tokenizer(
            list(passages),
            is_split_into_words=True,
            padding=True,
            truncation=True,
            return_tensors="pt",
        )
        owners = [inputs.word_ids(row) for row in range(len(passages))]
        return inputs, [
            [pieces.index(word) if word in pieces else 0 for word in range(len(forms))]
            for forms, pieces in zip(passages, owners, strict=True)
        ]


def _passages(document: Document) -> Iterator[tuple[list[str], list[str]]]:
    words = split_words(document.text)
    forms = iter(words.forms)
    tags = (tag if tag in TAGS else "O" for tag in word_tags(document, words))
    while passage := list(islice(forms, PASSAGE_WORDS)):
        yield passage, list(islice(tags, PASSAGE_WORDS))


def _interest(tags: list[str]) -> float:
    return 1.0 if "B-PERSON" in tags else 0.3
