"""The tagger's network: a word encoder, a two-layer bidirectional language model and a CRF."""

import torch
from torch import Tensor, nn

from matchers.tagger.crf import LEAST_LIKELIHOOD
from matchers.tagger.features import AFFIX_BUCKETS, CHARACTERS, LEXICAL_FEATURES
from matchers.training.tagset import TAGS
from matchers.training.vectors import UNIT
from matchers.training.vocabulary import PREDICTED_ROWS, VOCABULARY_ROWS
from matchers.words import Space

# The LSTMs run for every word and are sized for ten microseconds; the encoder's results are cached.
WIDTH = 80
HEAD_WIDTH = 96
CHARACTER_WIDTH = 24
FILTERS_BY_SPAN = {3: 96, 5: 96}
ROW_WIDTH = 32
AFFIX_WIDTH = 24
ENCODER_WIDTH = 384
DROPOUT = 0.12
FREQUENCY_BANDS = [600, 3_000]  # rarer words are predicted with fewer weights


def _embedding(rows: int, width: int, deviation: float) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=deviation)
    return embedding


class Encoder(nn.Module):
    """A word's vector, from its characters and what the lexicons say of it."""

    def __init__(self, general_width: int) -> None:
        super().__init__()
        self.characters = _embedding(CHARACTERS, CHARACTER_WIDTH, 1.0)
        self.filters = nn.ModuleList(
            nn.Conv1d(CHARACTER_WIDTH, filters, span, padding=span // 2)
            for span, filters in FILTERS_BY_SPAN.items()
        )
        self.rows = _embedding(VOCABULARY_ROWS, ROW_WIDTH, 0.05)
        self.affixes = _embedding(AFFIX_BUCKETS, AFFIX_WIDTH, 0.05)
        width = sum(FILTERS_BY_SPAN.values()) + ROW_WIDTH + 2 * AFFIX_WIDTH + LEXICAL_FEATURES
        self.own = nn.Linear(width, ENCODER_WIDTH)
        self.general = nn.Parameter(torch.zeros(general_width, ENCODER_WIDTH))
        self.output = nn.Sequential(nn.ReLU(), nn.Linear(ENCODER_WIDTH, WIDTH), nn.LayerNorm(WIDTH))

    def forward(
        self, characters: Tensor, rows: Tensor, affixes: Tensor, general: Tensor, lexical: Tensor
    ) -> Tensor:
        spelling = self.characters(characters.int()).transpose(1, 2)
        strongest = [convolve(spelling).max(dim=2).values.tanh() for convolve in self.filters]
        own = [*strongest, self.rows(rows), self.affixes(affixes).flatten(1), lexical.float()]
        mixed = self.own(torch.cat(own, dim=1)) + general.float() / UNIT @ self.general
        vectors: Tensor = self.output(mixed)
        return vectors


class Context(nn.Module):
    """The likelihood of each tag, from vectors laid out word by strip."""

    def __init__(self) -> None:
        super().__init__()
        self.spaces = _embedding(len(Space), WIDTH, 0.5)
        self.dropout = nn.Dropout(DROPOUT)
        self.lower = nn.LSTM(WIDTH, WIDTH, bidirectional=True)
        # The directions stay apart, so that neither sees the word that it is to predict.
        self.forwards, self.backwards = nn.LSTM(WIDTH, WIDTH), nn.LSTM(WIDTH, WIDTH)
        self.layer_weights = nn.Parameter(torch.zeros(3))
        self.head = nn.Sequential(nn.Linear(2 * WIDTH, HEAD_WIDTH), nn.ReLU())
        self.scores = nn.Linear(HEAD_WIDTH, len(TAGS))

    def forward(self, vectors: Tensor, spaces: Tensor) -> Tensor:
        return self.likelihoods(self.layers(vectors, spaces))

    def layers(self, vectors: Tensor, spaces: Tensor) -> list[Tensor]:
        """The words and the two layers over them, each with the forward half first."""
        words = self.dropout(vectors) + self.spaces(spaces)
        lower, _ = self.lower(words)
        so_far, to_come = self.dropout(lower).chunk(2, dim=-1)
        upper = [self.forwards(so_far)[0], self.backwards(to_come.flip(0))[0].flip(0)]
        return [torch.cat([words, words], dim=-1), lower, lower + torch.cat(upper, dim=-1)]

    def likelihoods(self, layers: list[Tensor]) -> Tensor:
        words, lower, upper = layers
        weights = len(layers) * self.layer_weights.softmax(dim=0)
        mixed = weights[0] * words + weights[1] * lower + weights[2] * upper
        scores: Tensor = self.scores(self.head(mixed))
        return scores.softmax(dim=-1)


class Network(nn.Module):
    def __init__(self, general_width: int) -> None:
        super().__init__()
        self.encoder = Encoder(general_width)
        self.context = Context()
        self.next_word = nn.AdaptiveLogSoftmaxWithLoss(
            WIDTH, PREDICTED_ROWS, FREQUENCY_BANDS, div_value=2, head_bias=True
        )
        self.transition_scores = nn.Parameter(torch.zeros(len(TAGS), len(TAGS)))
        legal = [[not to.startswith("I-") or to[2:] == tag[2:] for to in TAGS] for tag in TAGS]
        self.legal = nn.Buffer(torch.tensor(legal), persistent=False)

    def transitions(self) -> Tensor:
        return self.transition_scores.exp() * self.legal

    def tagging_loss(self, layers: list[Tensor], allowed: Tensor) -> Tensor:
        """The CRF's loss a word, where the truth is any path through the `allowed` tags."""
        evidence = self.context.likelihoods(layers) + LEAST_LIKELIHOOD
        log_total = self._log_total_in_pairs if evidence.is_cuda else self._log_total
        every_path, true_paths = log_total(torch.stack([evidence, evidence * allowed], dim=1))
        return torch.mean(every_path - true_paths) / len(evidence)

    def language_loss(self, upper: Tensor, targets: Tensor) -> Tensor:
        """How badly each direction predicts the word that it comes to next."""
        so_far, to_come = upper.chunk(2, dim=-1)
        states = torch.cat([so_far[:-1], to_come[1:]]).flatten(0, 1)
        loss: Tensor = self.next_word(states, torch.cat([targets[1:], targets[:-1]]).flatten()).loss
        return loss

    @torch.no_grad()
    def sharpen(self, factor: float) -> None:
        """Make every confidence more or less extreme, leaving the best path as it is."""
        for scores in (*self.context.scores.parameters(), self.transition_scores):
            scores.mul_(factor)

    def _log_total(self, evidence: Tensor) -> Tensor:
        """The weight of all paths, by the forward algorithm."""
        transitions, (belief, *rest), scales = self.transitions(), evidence.unbind(), []
        for seen in rest:
            scales.append(belief.detach().sum(dim=-1, keepdim=True))
            belief = (belief / scales[-1]) @ transitions * seen
        return torch.cat([*scales, belief.sum(dim=-1, keepdim=True)], dim=-1).log().sum(dim=-1)

    def _log_total_in_pairs(self, evidence: Tensor) -> Tensor:
        """The same, for a power of two words.

        Neighbours are multiplied in pairs, since a GPU would idle through one word at a time.
        """
        steps = self.transitions() * evidence.unsqueeze(-2)
        steps[0] = evidence[0].unsqueeze(-2)  # a strip may begin inside an entity
        total = torch.zeros((), device=steps.device)
        while len(steps) > 1:
            scales = steps.detach().amax(dim=(-2, -1), keepdim=True)
            total = total + scales.log().sum(dim=(0, -2, -1))
            earlier, later = torch.unflatten(steps / scales, 0, (-1, 2)).unbind(1)
            steps = earlier @ later
        return total + steps[0, ..., 0, :].sum(dim=-1).log()
