"""A model on disk: a folder with a manifest, and the files of its kind of tagger."""

import json
from pathlib import Path
from typing import Any

SHIPPED_MODEL = Path(__file__).with_name("model")
FORMAT = 2

MANIFEST = "manifest.json"
ENCODER = "encoder.onnx"  # a word to its vector
CONTEXT = "context.onnx"  # vectors in order to the likelihoods of tags
FIRST_STAGE = "first_stage.onnx"  # if there is one: the same, cheaply, for easy stretches
VOCABULARY, VECTORS = "vocabulary", "vectors"  # lexicons, of two files each
WEIGHTS = "weights.pt"


class ModelError(Exception):
    """A model cannot be loaded."""


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise ValueError(f"its format is {manifest['format']}, not {FORMAT}")
    return manifest


def write_manifest(folder: Path, kind: str, **facts: object) -> None:
    """Write it last: a folder that has one is whole."""
    (folder / MANIFEST).write_bytes(json.dumps({"format": FORMAT, "kind": kind, **facts}).encode())
