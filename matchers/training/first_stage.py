"""Fits the cascade's first stage to say what a trained model says, from a few nearby words."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from matchers.tagger.crf import both_ways, marginals
from matchers.tagger.folder import FIRST_STAGE
from matchers.tagger.runtime import quantise_statically
from matchers.training.batches import on_device
from matchers.training.fitting import DEVICE, Course, fit
from matchers.training.lessons import Lessons
from matchers.training.model import write_onnx
from matchers.training.network import WIDTH
from matchers.training.tagset import TAGS
from matchers.words import Space

COURSE = Course("Fitting the first stage", 16_000, 4096, 6e-3)
PASSES = 8  # the model's own answers cost more than a step
STRIP_WORDS = 128
SAMPLES = 4  # batches, which fix the scales of its eight-bit numbers
DILATIONS = (2, 4, 1)


class Neighbours(nn.Module):
    """The probability of each tag for a run of words, from the eight words on each side."""

    def __init__(self) -> None:
        super().__init__()
        self.spaces = nn.Embedding(len(Space), WIDTH)
        nn.init.normal_(self.spaces.weight, std=0.5)
        self.near = nn.Conv1d(WIDTH, WIDTH, 3, padding=1)
        self.far = nn.ModuleList(
            nn.Conv1d(WIDTH, WIDTH, 3, padding=step, dilation=step) for step in DILATIONS
        )
        self.scores = nn.Linear(WIDTH, len(TAGS))

    def forward(self, vectors: Tensor, spaces: Tensor) -> Tensor:
        return self.logits(vectors, spaces).softmax(dim=-1)

    def logits(self, vectors: Tensor, spaces: Tensor) -> Tensor:
        seen = self.near((vectors + self.spaces(spaces)).T[None]).relu()
        for layer in self.far:
            seen = seen + layer(seen).relu()
        logits: Tensor = self.scores(seen[0].T)
        return logits


class FirstStageLessons(Lessons):
    def add_first_stage(self, folder: Path, course: Course = COURSE) -> None:
        """Write it into the folder in which the model has been saved."""
        rng = np.random.default_rng(0)
        examples = [self._example(course.batch_words, rng) for _ in range(course.steps // PASSES)]
        torch.manual_seed(0)
        stage = Neighbours().to(DEVICE)

        def loss(rng: Generator) -> Tensor:
            vectors, spaces, said = examples[rng.integers(len(examples))]
            with torch.autocast(DEVICE.type, torch.bfloat16):
                logits = stage.logits(vectors.float(), spaces)
            return nn.functional.cross_entropy(logits.float(), said.float())

        fit(stage, loss, course)
        inputs = {"vectors": torch.zeros(3, WIDTH), "spaces": torch.zeros(3).long()}
        write_onnx(stage.cpu(), inputs, ["word"], folder / FIRST_STAGE)
        samples = (
            {"vectors": vectors.float().cpu().numpy(), "spaces": spaces.cpu().numpy()}
            for vectors, spaces, _ in examples[:SAMPLES]
        )
        quantise_statically(folder / FIRST_STAGE, ["Conv", "Relu", "Add"], samples)

    @torch.no_grad()
    def _example(self, words: int, rng: Generator) -> tuple[Tensor, ...]:
        """Give strips end to end: their vectors, their spaces and the model's tags."""
        network, batch = self._network.eval(), self._batches.draw(words, [STRIP_WORDS], rng)
        with torch.autocast(DEVICE.type, torch.bfloat16):
            vectors = self._vectors(batch)
            likelihoods = network.context(vectors, batch.spaces).float().cpu().numpy()
        said = on_device(marginals(likelihoods, both_ways(network.transitions().cpu().numpy())))
        columns = (vectors.half(), batch.spaces.long(), said.half())
        return tuple(column.transpose(0, 1).flatten(0, 1) for column in columns)
