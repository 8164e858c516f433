"""The second step to an anonymous model: names leave its vocabulary, and its weights."""

from collections.abc import Iterable
from pathlib import Path

from dbs.private_files import ensure_folder
from matchers.tagger.folder import ModelError
from matchers.training.anonymity.memory import open_memory
from matchers.training.anonymity.names import LEEWAY, identifying, name_words


def scrub(model: Path, out: Path, names: Iterable[str] = ()) -> list[str]:
    """Write a copy of a model in a new or empty folder, and return the entries that it lacks.

    `model` is a folder's absolute path, or a name on the Hugging Face hub. `names` are people known
    to be in its training text. What is returned is personal data: keep it apart from the model.
    """
    if out.exists() and any(out.iterdir()):
        raise ModelError(f"{out} exists already; name a new or empty folder")
    memory = open_memory(model)
    removed = identifying(memory.entries(), name_words(names), LEEWAY)
    ensure_folder(out)
    memory.save_without(removed, out)
    return sorted(removed)
