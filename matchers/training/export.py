"""Writes a trained network as a model folder."""

import json
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from matchers.lexical import describe
from matchers.tagger.features import word_features
from matchers.tagger.folder import CONTEXT, ENCODER, FORMAT, MANIFEST, WEIGHTS
from matchers.training.network import LABELS, VECTOR_WIDTH, Network


def export(network: Network, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.eval()
    words = ["two", "words"]
    features = {
        name: torch.from_numpy(rows) for name, rows in word_features(words, describe(words)).items()
    }
    _write_onnx(network.encoder, features, ["word"], folder / ENCODER)
    strips = {"vectors": torch.zeros(3, 1, VECTOR_WIDTH), "spaces": torch.zeros(3, 1).long()}
    _write_onnx(network.context, strips, ["word", "strip"], folder / CONTEXT)
    halved = {name: weights.half() for name, weights in network.state_dict().items()}
    torch.save(halved, folder / WEIGHTS)
    manifest = {"format": FORMAT, "labels": LABELS, "transitions": network.transitions().tolist()}
    (folder / MANIFEST).write_bytes(json.dumps(manifest).encode())


def _write_onnx(module: nn.Module, inputs: dict[str, Tensor], axes: list[str], path: Path) -> None:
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
