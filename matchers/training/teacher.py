"""A large multilingual tagger that labels raw text for ours to learn from.

No labelled Czech may be shipped. The teacher learns names from Slovak and the other corpora, and
the other labels from generated documents, and carries both over to real text in every language.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from matchers.arrays import Floats, Indexes
from matchers.documents import Document, tagged_spans
from matchers.tagger.strips import cut_strips, in_batches
from matchers.training.batches import Batches, on_device
from matchers.training.fitting import DEVICE, Course, fit
from matchers.training.tagset import TAGS
from matchers.words import Space, split_words

BASE_MODEL = "FacebookAI/xlm-roberta-base"
HEAD_PIECES, TAIL_PIECES = 3, 2  # so that no strip is longer than the 512 pieces that it can read
STRIP_LENGTHS = (32, 64, 96)
LABELLED_STRIP_WORDS = 72
WORDS_AT_ONCE = 1024 if DEVICE.type == "cpu" else 32_768


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer: Any = AutoTokenizer.from_pretrained(BASE_MODEL)
        self.base: Any = AutoModel.from_pretrained(BASE_MODEL, add_pooling_layer=False)
        width = self.base.config.hidden_size
        self.spaces = nn.Embedding(len(Space), width)  # its own tokenizer drops the layout
        nn.init.zeros_(self.spaces.weight)
        self.scores = nn.Linear(width, len(TAGS))
        self.to(DEVICE)

    def learn(self, batches: Batches, course: Course, frozen_layers: int, checkpoint: Path) -> None:
        self.base.embeddings.requires_grad_(False)
        self.base.encoder.layer[:frozen_layers].requires_grad_(False)
        self.spaces.requires_grad_(not frozen_layers)  # or gradients would pass the frozen layers
        pieces = self._pieces(batches.forms)

        def loss(rng: Generator) -> Tensor:
            batch = batches.draw(course.batch_words, STRIP_LENGTHS, rng)
            tags = self.scores(self._states(pieces[batch.words], batch.spaces)).log_softmax(dim=-1)
            true: Tensor = (tags + batch.allowed.log()).logsumexp(dim=-1)
            return -true.mean()

        fit(self, loss, course, checkpoint)

    @torch.inference_mode()
    def label(self, text: str) -> Document:
        """Never quantise it for this: with eight bits it misses a quarter of the names."""
        words = split_words(text)
        pieces = self._pieces(words.distinct)
        strips, kept = cut_strips(len(words), LABELLED_STRIP_WORDS)
        states = (
            self._states(pieces[words.numbers[batch]], on_device(words.spaces[batch]))
            for batch in in_batches(strips, WORDS_AT_ONCE // len(strips))
        )
        best = torch.cat([self.scores(each).argmax(dim=-1) for each in states], dim=1)
        tags = (TAGS[tag] for tag in best.flatten()[on_device(kept)].tolist())
        return Document(text, tagged_spans(words, tags))

    @torch.inference_mode()
    def word_vectors(self, words: Sequence[str]) -> Floats:
        """What it makes of each word when that stands alone."""
        batches = in_batches(self._pieces(words)[None], WORDS_AT_ONCE // 4)
        blanks = (on_device(np.full(batch.shape[:2], Space.BLANK)) for batch in batches)
        states = [each[0].cpu() for each in map(self._states, batches, blanks)]
        return torch.cat(states).numpy()

    def _pieces(self, words: Sequence[str]) -> Indexes:
        """Each word's pieces, padded. Long words lose the middle."""
        most, tokenizer = HEAD_PIECES + TAIL_PIECES, self.tokenizer
        table = np.full((len(words), most), tokenizer.pad_token_id)
        encoded = tokenizer(list(words), add_special_tokens=False, verbose=False)["input_ids"]
        for row, pieces in zip(table, encoded, strict=True):
            kept = pieces if len(pieces) <= most else pieces[:HEAD_PIECES] + pieces[-TAIL_PIECES:]
            row[: len(kept) or 1] = kept or tokenizer.unk_token_id
        return table

    def _states(self, pieces: Indexes, spaces: Tensor) -> Tensor:
        """The last layer at each word's first piece. All three are laid out word by strip."""
        tokenizer = self.tokenizer
        strips = on_device(pieces).transpose(0, 1)
        counts = (strips != tokenizer.pad_token_id).sum(dim=-1)
        firsts = 1 + counts.cumsum(dim=1) - counts
        ids = nn.functional.pad(strips.flatten(1), (1, 0), value=tokenizer.bos_token_id)
        ids = nn.functional.pad(ids, (0, 1), value=tokenizer.eos_token_id)
        padding_last = (ids == tokenizer.pad_token_id).byte().argsort(dim=1, stable=True)
        ids = ids.gather(1, padding_last[:, : 2 + int(counts.sum(dim=1).max())])
        rows = torch.arange(len(ids), device=DEVICE)[:, None]
        inputs = self.base.embeddings.word_embeddings(ids)
        inputs[rows, firsts] += self.spaces(spaces.T)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            read = self.base(inputs_embeds=inputs, attention_mask=ids != tokenizer.pad_token_id)
        states: Tensor = read.last_hidden_state[rows, firsts].transpose(0, 1).float()
        return states
