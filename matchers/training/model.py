"""A trainable model, and its way to and from a folder."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from dbs.lexicons import LANGUAGES, Lexicon
from matchers.labels import TAGGED_LABELS
from matchers.lexical import describe
from matchers.tagger.features import ModelLexicons, word_features
from matchers.tagger.folder import (
    CONTEXT,
    ENCODER,
    FIRST_STAGE,
    WEIGHTS,
    ModelError,
    write_manifest,
)
from matchers.tagger.runtime import quantise
from matchers.training.fitting import DEVICE
from matchers.training.network import WIDTH, Network
from matchers.training.vectors import side_by_side


@dataclass
class Model:
    network: Network
    lexicons: ModelLexicons

    @classmethod
    def untrained(cls, lexicons: ModelLexicons) -> Self:
        torch.manual_seed(0)
        return cls(Network(lexicons.vectors.values.shape[1]).to(DEVICE).eval(), lexicons)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            model = cls.untrained(ModelLexicons.open(folder))
            model.network.load_state_dict(torch.load(folder / WEIGHTS, DEVICE))
        except Exception as error:  # torch's errors share no narrower class
            raise ModelError(f"cannot load the weights of {folder}: {error}") from error
        return model

    def add_vectors(self, vectors: Lexicon) -> None:
        """They start with no weight, so the model still says what it said."""
        encoder = self.network.encoder
        padding = (0, 0, 0, vectors.values.shape[1])
        encoder.general = nn.Parameter(nn.functional.pad(encoder.general, padding))
        self.lexicons = replace(self.lexicons, vectors=side_by_side(self.lexicons.vectors, vectors))

    def save(self, folder: Path, quantised: bool = True) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FIRST_STAGE).unlink(missing_ok=True)  # it was fitted to other weights
        network, words = self.network.cpu().eval(), ["two", "words"]
        features = word_features(words, describe(words), self.lexicons)
        inputs = {name: torch.from_numpy(rows) for name, rows in features.items()}
        write_onnx(network.encoder, inputs, ["word"], folder / ENCODER)
        inputs = {"vectors": torch.zeros(3, 1, WIDTH), "spaces": torch.zeros(3, 1).long()}
        write_onnx(network.context, inputs, ["word", "strip"], folder / CONTEXT)
        if quantised:
            # Only the encoder's tables: a word's tags must not depend on the rest of its batch.
            quantise(folder / ENCODER, ["Gather"])
        self.lexicons.save(folder)
        halved = {name: weights.half() for name, weights in network.state_dict().items()}
        torch.save(halved, folder / WEIGHTS)
        transitions = network.transitions().tolist()
        codes = [language.code for language in LANGUAGES + self.lexicons.added_languages]
        write_manifest(
            folder, "bilstm", labels=TAGGED_LABELS, languages=codes, transitions=transitions
        )
        network.to(DEVICE)


def write_onnx(module: nn.Module, inputs: dict[str, Tensor], axes: list[str], path: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter writes an LSTM as one fast operator, and no source paths.
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=["output"],
            dynamic_axes={name: dict(enumerate(axes)) for name in [*inputs, "output"]},
            dynamo=False,
        )
