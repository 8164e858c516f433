"""The tagger's network: a word encoder, two bidirectional LSTM layers and a CRF."""

import torch
from torch import Tensor, nn

from matchers.tagger.crf import LEAST_LIKELIHOOD
from matchers.tagger.features import CHARACTERS, LEXICAL_FEATURES, WORD_BUCKETS
from matchers.tagger.tags import tag_names
from matchers.words import Space

LABELS = ["PERSON", "ADDRESS", "LOCATION", "ORG", "DATE", "TIME", "JOB_TITLE", "HEALTH", "CODE"]
TAGS = tag_names(LABELS)

# The LSTM runs for every word and is sized for ten microseconds; the encoder's results are cached.
LSTM_WIDTH = 80
VECTOR_WIDTH = 96
CHARACTER_WIDTH = 24
BUCKET_WIDTH = 32
FILTERS_BY_SPAN = {3: 96, 5: 96}
ENCODER_WIDTH = 256
DROPOUT = 0.3


class Encoder(nn.Module):
    """A word's vector, from its characters and what the lexicons say of it."""

    def __init__(self) -> None:
        super().__init__()
        self.characters = nn.Embedding(CHARACTERS, CHARACTER_WIDTH)
        self.filters = nn.ModuleList(
            nn.Conv1d(CHARACTER_WIDTH, filters, span, padding=span // 2)
            for span, filters in FILTERS_BY_SPAN.items()
        )
        self.buckets = nn.Embedding(WORD_BUCKETS, BUCKET_WIDTH)
        nn.init.normal_(self.buckets.weight, std=0.1)
        width = sum(FILTERS_BY_SPAN.values()) + BUCKET_WIDTH + LEXICAL_FEATURES
        self.mix = nn.Sequential(
            nn.Linear(width, ENCODER_WIDTH),
            nn.ReLU(),
            nn.Linear(ENCODER_WIDTH, VECTOR_WIDTH),
            nn.LayerNorm(VECTOR_WIDTH),
        )

    def forward(self, characters: Tensor, buckets: Tensor, lexical: Tensor) -> Tensor:
        spelling = self.characters(characters).transpose(1, 2)
        strongest = [convolve(spelling).max(dim=2).values.tanh() for convolve in self.filters]
        vectors: Tensor = self.mix(torch.cat([*strongest, self.buckets(buckets), lexical], dim=1))
        return vectors


class Context(nn.Module):
    """The likelihood of each tag, from vectors laid out word by strip."""

    def __init__(self) -> None:
        super().__init__()
        self.spaces = nn.Embedding(len(Space), VECTOR_WIDTH)
        nn.init.normal_(self.spaces.weight, std=0.5)
        self.dropout = nn.Dropout(DROPOUT)
        self.lower = nn.LSTM(VECTOR_WIDTH, LSTM_WIDTH, bidirectional=True)
        self.upper = nn.LSTM(2 * LSTM_WIDTH, LSTM_WIDTH, bidirectional=True)
        self.scores = nn.Linear(2 * LSTM_WIDTH, len(TAGS))

    def forward(self, vectors: Tensor, spaces: Tensor) -> Tensor:
        lower, _ = self.lower(self.dropout(vectors) + self.spaces(spaces))
        upper, _ = self.upper(self.dropout(lower))
        scores: Tensor = self.scores(lower + upper)
        return scores.softmax(dim=-1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.context = Context()
        self.transition_scores = nn.Parameter(torch.zeros(len(TAGS), len(TAGS)))
        self.legal = torch.tensor(
            [[not to.startswith("I-") or to[2:] == tag[2:] for to in TAGS] for tag in TAGS]
        )

    def transitions(self) -> Tensor:
        return self.transition_scores.exp() * self.legal

    def loss(self, likelihoods: Tensor, allowed: Tensor) -> Tensor:
        """The CRF's loss a word, where the truth is any path through the `allowed` tags."""
        evidence = likelihoods + LEAST_LIKELIHOOD
        every_path, true_paths = self._log_total(torch.stack([evidence, evidence * allowed], dim=1))
        return torch.mean(every_path - true_paths) / len(likelihoods)

    def _log_total(self, evidence: Tensor) -> Tensor:
        transitions = self.transitions()
        belief = torch.ones_like(evidence[0])
        totals = []
        for word in evidence.unbind():
            belief = belief * word
            totals.append(belief.sum(dim=-1, keepdim=True))
            belief = (belief / totals[-1]) @ transitions
        return torch.cat(totals, dim=-1).log().sum(dim=-1)
