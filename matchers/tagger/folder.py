"""A model on disk: a folder with two ONNX files, a manifest and the trainable weights."""

from pathlib import Path

SHIPPED_MODEL = Path(__file__).with_name("model")
FORMAT = 1

MANIFEST = "manifest.json"
ENCODER = "encoder.onnx"  # a word to its vector
CONTEXT = "context.onnx"  # vectors in order to the likelihoods of tags
WEIGHTS = "weights.pt"


class ModelError(Exception):
    """A model cannot be loaded."""
