"""The words in our BiLSTM: its vocabulary, a user's word vectors, and its language-model head."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from dbs.lexicons import Lexicon
from matchers.arrays import Indexes
from matchers.lexical import cached_describe
from matchers.tagger.features import ModelLexicons, affix_buckets, word_features
from matchers.tagger.folder import SHIPPED_MODEL
from matchers.training.anonymity.memory import TOP, Blank, Guess
from matchers.training.batches import on_device
from matchers.training.model import Model
from matchers.training.network import Network
from matchers.training.vocabulary import PREDICTED_ROWS
from matchers.words import split_words

PLACEHOLDER = "X"  # neither direction sees the word that it predicts
NEVER = -30.0  # the bias of a row that stands for no word


class BiLstmMemory:
    def __init__(self, folder: Path) -> None:
        self._model = Model.load(folder)
        vocabulary = self._model.lexicons.vocabulary
        self._rows = {key: int(vocabulary.value(key)) for key in vocabulary.trie}
        self._predicted = {row: key for key, row in self._rows.items() if 0 < row < PREDICTED_ROWS}

    def entries(self) -> Collection[str]:
        return {*self._rows, *self._own_vector_words()}

    def save_without(self, entries: Collection[str], out: Path) -> None:
        network, lexicons = deepcopy(self._model.network), self._model.lexicons
        rows = np.array([self._rows[key] for key in entries if key in self._rows], np.intp)
        # A bucket is shared by many words, so only those that no kept word needs are reset.
        needed = affix_buckets([key for key in self._rows if key not in entries])
        buckets = np.setdiff1d(affix_buckets(list(entries)), np.append(needed, 0))
        _reset(network, rows, buckets)
        vocabulary = _without(lexicons.vocabulary, entries)
        private = self._own_vector_words().intersection(entries)
        vectors = _without(lexicons.vectors, private) if private else lexicons.vectors
        Model(network, ModelLexicons(vocabulary, vectors, lexicons.added_languages)).save(out)

    @torch.inference_mode()
    def guess(self, blank: Blank) -> Guess:
        """From the left it predicts a name's first word and from the right its last."""
        network, words = self._model.network, split_words(PLACEHOLDER.join(blank[:2]))
        place = words.within(len(blank.before), len(blank.before) + 1).start
        features = word_features(words.forms, cached_describe()(words.forms), self._model.lexicons)
        vectors = network.encoder(**{name: on_device(rows) for name, rows in features.items()})
        upper = network.context.layers(vectors[:, None], on_device(words.spaces)[:, None])[-1]
        so_far, to_come = upper[:, 0].chunk(2, dim=-1)
        states = torch.cat([so_far[:place][-1:], to_come[place + 1 :][:1]])
        rows = network.next_word.log_prob(states).amax(dim=0).argsort(descending=True).tolist()
        return Guess([self._predicted[row] for row in rows if row in self._predicted][:TOP], {})

    def _own_vector_words(self) -> set[str]:
        """Those that `train --vectors` added. The rest are public dictionaries' words."""
        public = ModelLexicons.open(SHIPPED_MODEL).vectors
        return {key for key in self._model.lexicons.vectors.trie if key not in public}


@torch.no_grad()
def _reset(network: Network, rows: Indexes, buckets: Indexes) -> None:
    network.encoder.rows.weight[rows] = 0
    network.encoder.affixes.weight[buckets] = 0
    head = network.next_word
    commonest = rows[rows < head.cutoffs[0]]
    head.head.weight[commonest], head.head.bias[commonest] = 0, NEVER
    for band, first, end in zip(head.tail, head.cutoffs, head.cutoffs[1:], strict=False):
        *_, weights = band.parameters()
        weights[rows[(first <= rows) & (rows < end)] - first] = 0


def _without(lexicon: Lexicon, removed: Iterable[str]) -> Lexicon:
    keys = sorted(set(lexicon.trie).difference(removed))
    return Lexicon.build(dict(zip(keys, lexicon.look_up(keys), strict=True)), lexicon.values.dtype)
