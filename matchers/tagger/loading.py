"""From what `--model` names to a tagger."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from matchers.labels import TAGGED_LABELS
from matchers.tagger.bilstm import BiLstmTagger
from matchers.tagger.folder import SHIPPED_MODEL, ModelError, read_manifest
from matchers.tagger.tags import Tagger, Tags
from matchers.words import Words, split_words

HUGGING_FACE_CONFIG = "config.json"


@dataclass(frozen=True)
class Completed:
    """A tagger that lacks some labels, and another to give those, such as addresses."""

    own: Tagger
    other: Tagger

    def tag(self, words: Words) -> Tags:
        own, other = self.own.tag(words), self.other.tag(words)
        lent = {label: column for label, column in other.labels.items() if label not in own.labels}
        # To a tagger that knows no addresses, a street is a place or a person.
        address = lent.get("ADDRESS", np.zeros_like(own.begins))
        kept = {label: (1 - address) * column for label, column in own.labels.items()}
        free = 1 - np.sum(list(kept.values()), axis=0)
        filled = {label: np.minimum(free, column) for label, column in lent.items()}
        begins = (1 - address) * own.begins + free * other.begins
        return Tags(kept | filled, begins, own.added_languages)


def load_tagger(model: Path) -> Tagger:
    """`model` is a folder's absolute path, or a name on the Hugging Face hub."""
    try:
        tagger = _open(model)
        labels = tagger.tag(split_words("a trial")).labels  # fails if the files do not match
    except ImportError as error:
        raise ModelError(f"the model {model} needs the extra `transformers`: {error}") from None
    except Exception as error:  # the libraries' errors share no narrower class
        raise ModelError(f"cannot load the model {model}: {error}") from error
    if labels.keys().isdisjoint(TAGGED_LABELS):
        raise ModelError(f"the model {model} tags none of {', '.join(TAGGED_LABELS)}")
    is_complete = labels.keys() >= set(TAGGED_LABELS)
    return tagger if is_complete else Completed(tagger, BiLstmTagger(SHIPPED_MODEL))


def _open(model: Path) -> Tagger:
    if not model.is_absolute() or (model / HUGGING_FACE_CONFIG).exists():
        from matchers.tagger.hugging_face import HuggingFaceTagger

        return HuggingFaceTagger(model.as_posix())
    if read_manifest(model)["kind"] == "crf":
        from matchers.tagger.crfsuite import CrfTagger

        return CrfTagger(model)
    return BiLstmTagger(model)
