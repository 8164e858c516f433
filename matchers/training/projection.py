"""Vectors for the words of new languages, in the space of those that a model already has.

A multilingual encoder puts a word near its translations. So a map from its states to our vectors,
learnt on the words that have both, holds for the other languages too.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from dbs.lexicons import Lexicon, fold_all
from matchers.training.fitting import Course, fit
from matchers.training.vectors import UNIT

ALIGNED_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MOST_PIECES, WORDS_AT_ONCE = 8, 256
MOST_EXAMPLES = 90_000
MAP_WIDTH = 512
COURSE = Course("Mapping the vectors", 1_500, 512, 2e-3)


def with_words(vectors: Lexicon, words: Sequence[str]) -> Lexicon:
    """Add a vector for each word that has none. Of words that fold alike the first wins."""
    spellings = dict(zip(fold_all(words)[::-1], words[::-1], strict=True))
    new = [key for key in spellings if key not in vectors]
    known = [key for key in spellings if key in vectors]
    examples = np.random.default_rng(0).permutation(known)[:MOST_EXAMPLES].tolist()
    states = _states([spellings[key] for key in examples + new])
    targets = torch.from_numpy(vectors.look_up(examples)) / UNIT
    mapping = _learn_map(states[: len(examples)], targets)
    with torch.no_grad():
        parts = torch.split(states[len(examples) :], 4096)
        mapped = torch.cat([mapping(part.float()) for part in parts])
    old = list(vectors.trie)
    rows = np.vstack([vectors.look_up(old), (UNIT * mapped).round().clip(-127, 127).numpy()])
    return Lexicon.build(dict(zip(old + new, rows, strict=True)), np.int8)


@torch.no_grad()
def _states(words: Sequence[str]) -> Tensor:
    """Give each word's meaning as a whole, beside its first and last pieces as they went in."""
    encoder = AutoModel.from_pretrained(ALIGNED_MODEL, dtype=torch.bfloat16)
    tokenizer = AutoTokenizer.from_pretrained(ALIGNED_MODEL)
    pieces = tokenizer(list(words), truncation=True, max_length=MOST_PIECES)["input_ids"]
    states = torch.empty(len(words), 3 * encoder.config.hidden_size, dtype=torch.bfloat16)
    by_length = sorted(range(len(words)), key=lambda row: len(pieces[row]))
    for _, alike in groupby(by_length, lambda row: len(pieces[row])):
        for rows in torch.split(torch.tensor(list(alike)), WORDS_AT_ONCE):
            ids = torch.tensor([pieces[row] for row in rows.tolist()])
            first, *_, last = encoder(ids, output_hidden_states=True).hidden_states
            states[rows] = torch.cat([last.mean(dim=1), first[:, 1], first[:, -2]], dim=1)
    return states


def _learn_map(states: Tensor, targets: Tensor) -> nn.Module:
    torch.manual_seed(0)
    mapping = nn.Sequential(
        nn.BatchNorm1d(states.shape[1]),
        nn.Dropout(0.1),
        nn.Linear(states.shape[1], MAP_WIDTH),
        nn.GELU(),
        nn.Linear(MAP_WIDTH, targets.shape[1]),
    )

    def loss(rng: Generator) -> Tensor:
        rows = torch.from_numpy(rng.integers(len(states), size=COURSE.batch_words))
        return nn.functional.mse_loss(mapping(states[rows].float()), targets[rows])

    fit(mapping, loss, COURSE)
    return mapping
