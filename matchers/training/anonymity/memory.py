"""What scrubbing and the leak test ask of a model, whatever its kind."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, Protocol

from matchers.tagger.folder import ModelError, read_manifest
from matchers.tagger.loading import HUGGING_FACE_CONFIG

TOP = 20


class Blank(NamedTuple):
    """A sentence with a name taken out."""

    before: str
    after: str
    name: str = ""  # the true one; a built-in sentence has none


class Guess(NamedTuple):
    words: list[str]  # the `TOP` likeliest for the blank, best first
    spelt: dict[str, int]  # the rank of each true word that the model can only give in pieces


class Memory(Protocol):
    def entries(self) -> Collection[str]:
        """The words that the model's files spell out."""

    def save_without(self, entries: Collection[str], out: Path) -> None:
        """Write the model with no trace of these entries."""

    def guess(self, blank: Blank) -> Guess | None:
        """None if the model predicts no words."""


def open_memory(model: Path) -> Memory:
    """`model` is a folder's absolute path, or a name on the Hugging Face hub."""
    try:
        return _open(model)
    except ImportError as error:
        raise ModelError(f"the model {model} needs the extra `train`: {error}") from None
    except Exception as error:  # the libraries' errors share no narrower class
        raise ModelError(f"cannot load the model {model}: {error}") from error


def _open(model: Path) -> Memory:
    if not model.is_absolute() or (model / HUGGING_FACE_CONFIG).exists():
        from matchers.training.anonymity.hugging_face import HuggingFaceMemory

        return HuggingFaceMemory(model.as_posix())
    if read_manifest(model)["kind"] == "crf":
        from matchers.training.anonymity.crfsuite import CrfMemory

        return CrfMemory(model)
    from matchers.training.anonymity.bilstm import BiLstmMemory

    return BiLstmMemory(model)
