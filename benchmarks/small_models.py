"""Language models small enough to train from nothing in a minute."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.random import Generator
from torch import Tensor

from dbs.lexicons import Lexicon, fold_all
from matchers.documents import Document
from matchers.tagger.features import ModelLexicons
from matchers.training.batches import Batches, Source
from matchers.training.fitting import DEVICE, Course, fit
from matchers.training.lessons import Lessons
from matchers.training.model import Model
from matchers.training.vectors import no_vectors
from matchers.training.vocabulary import FIRST_WORD_ROW, LEAST_COUNT, PREDICTED_ROWS

BATCH_WORDS, BATCH_LINES = 512, 32
BERT_PIECES, BERT_WIDTH, LINE_PIECES = 6_000, 96, 40
MASKED_SHARE = 0.25


def train_bilstm(documents: Sequence[Document], out: Path, steps: int) -> None:
    """As the recipe pretrains ours, but with no care for what enters the vocabulary."""
    batches = Batches([Source(documents, 1)])
    vocabulary = every_recurring_word(batches)
    model = Model.untrained(ModelLexicons(vocabulary, no_vectors()))
    Lessons(model, batches).pretrain(Course("Pretraining", steps, BATCH_WORDS, 1e-2))
    model.save(out)


def every_recurring_word(batches: Batches) -> Lexicon:
    counts: Counter[str] = Counter()
    for key, count in zip(fold_all(batches.forms), batches.counts().tolist(), strict=True):
        counts[key] += count
    commonest = counts.most_common(PREDICTED_ROWS - FIRST_WORD_ROW)
    keys = (key for key, count in commonest if count >= LEAST_COUNT)
    return Lexicon.build({key: row for row, key in enumerate(keys, FIRST_WORD_ROW)}, np.uint16)


def train_bert(documents: Sequence[Document], out: Path, steps: int) -> None:
    """A two-layer BERT, with pieces chosen from the same text."""
    library: Any = transformers
    lines = [line for document in documents for line in document.text.splitlines() if line]
    untrained = library.BertTokenizer(do_lower_case=False)
    tokenizer = untrained.train_new_from_iterator(lines, BERT_PIECES, show_progress=False)
    config = library.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=BERT_WIDTH,
        intermediate_size=2 * BERT_WIDTH,
        num_hidden_layers=2,
        num_attention_heads=2,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    torch.manual_seed(0)
    model = library.BertForMaskedLM(config).to(DEVICE)
    table = tokenizer(
        lines, padding=True, truncation=True, max_length=LINE_PIECES, return_tensors="pt"
    )["input_ids"].to(DEVICE)

    def loss(rng: Generator) -> Tensor:
        ids = table[rng.integers(len(table), size=BATCH_LINES)]
        is_text = ids != tokenizer.pad_token_id
        masked = is_text & (torch.rand(ids.shape, device=DEVICE) < MASKED_SHARE)
        states = model.bert(ids.masked_fill(masked, tokenizer.mask_token_id), is_text)[0]
        return torch.nn.functional.cross_entropy(model.cls(states[masked]), ids[masked])

    fit(model, loss, Course("Pretraining", steps, BATCH_WORDS, 3e-3))
    model.save_pretrained(out)
    tokenizer.save_pretrained(out)
