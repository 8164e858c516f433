"""What a model learns from batches: to predict words, to tag them, and how sure to be."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from matchers.lexical import describe
from matchers.tagger.features import LISTING_FEATURES, word_features
from matchers.training.batches import Batch, Batches, on_device
from matchers.training.fitting import Course, fit
from matchers.training.model import Model
from matchers.training.vocabulary import PREDICTED_ROWS

STRIP_LENGTHS = (8, 32, 64, 64, 64, 128)  # powers of two, for the CRF
# Hiding what is known of a word now and then prepares for words of which nothing is.
HIDDEN_SHARES = {"rows": 0.2, "affixes": 0.15, "general": 0.1, "lexical": 0.1}
# A little of the language model's loss keeps its head true to the layers under it.
LANGUAGE_WEIGHT, LANGUAGE_STRIPS = 0.02, slice(None, None, 8)
SIZE_STEP = 128
SHARPNESSES = np.geomspace(0.5, 1.5, 12).tolist()


class Lessons:
    def __init__(self, model: Model, batches: Batches) -> None:
        self._network, self._batches = model.network, batches
        entries = describe(batches.forms)
        features = word_features(batches.forms, entries, model.lexicons)
        self._features = {name: on_device(rows) for name, rows in features.items()}
        rows = features["rows"]
        targets = np.where((rows > 0) & (rows < PREDICTED_ROWS), rows, entries["shape"])
        self._targets = on_device(targets).long()

    def pretrain(self, course: Course, checkpoint: Path | None = None) -> None:
        def loss(rng: Generator) -> Tensor:
            batch = self._batches.draw(course.batch_words, STRIP_LENGTHS[1:], rng)
            return self._language_loss(self._layers(batch), batch, slice(None))

        fit(self._network, loss, course, checkpoint)

    def train(self, course: Course, checkpoint: Path | None = None) -> None:
        def loss(rng: Generator) -> Tensor:
            batch = self._batches.draw(course.batch_words, STRIP_LENGTHS, rng)
            layers = self._layers(batch)
            language = self._language_loss(layers, batch, LANGUAGE_STRIPS)
            return self._network.tagging_loss(layers, batch.allowed) + LANGUAGE_WEIGHT * language

        fit(self._network, loss, course, checkpoint)

    @torch.no_grad()
    def calibrate(self, words: int = 60_000) -> None:
        """Scale the scores so that these batches, which were not trained on, are likeliest."""
        network = self._network.eval()
        batch = self._batches.draw(words, STRIP_LENGTHS[-1:], np.random.default_rng(0))
        layers = self._layers(batch)

        def loss_at(sharpness: float) -> float:
            network.sharpen(sharpness)
            loss = network.tagging_loss(layers, batch.allowed).item()
            network.sharpen(1 / sharpness)
            return loss

        network.sharpen(min(SHARPNESSES, key=loss_at))

    def _layers(self, batch: Batch) -> list[Tensor]:
        return self._network.context.layers(self._vectors(batch), batch.spaces)

    def _vectors(self, batch: Batch) -> Tensor:
        distinct, places = torch.unique(on_device(batch.words), return_inverse=True)
        # cuDNN plans a convolution anew for each size that it meets.
        distinct = torch.nn.functional.pad(distinct, (0, -len(distinct) % SIZE_STEP))
        features = {name: rows[distinct] for name, rows in self._features.items()}
        if self._network.training:
            for name, share in HIDDEN_SHARES.items():
                known = features[name].view(len(distinct), -1)
                known = known[:, :LISTING_FEATURES] if name == "lexical" else known
                known *= torch.rand(len(distinct), 1, device=known.device) >= share
        return torch.embedding(self._network.encoder(**features), places)

    def _language_loss(self, layers: list[Tensor], batch: Batch, strips: slice) -> Tensor:
        targets = self._targets[on_device(batch.words[:, strips])]
        return self._network.language_loss(layers[-1][:, strips], targets)
