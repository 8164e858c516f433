"""The texts of a folder, read as a scan reads them, up to as much as training can use."""

import os
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from matchers.documents import Document
from matchers.windows import INVISIBLE_CHARACTER
from matchers.words import split_words
from scanner.drive.skipping import Skipping
from scanner.drive.walk import stored_path, walk
from scanner.errors import UsageError
from scanner.inspection import inspect_files
from scanner.settings import Settings

MOST_CHARACTERS = 6_000_000  # some 2,000 pages
MOST_CHARACTERS_A_FILE = 100_000  # or one export would drown the rest
LARGEST_FILE = 25  # MB


@dataclass
class Texts:
    documents: list[Document] = field(default_factory=list)  # in random order
    left_out: Counter[str] = field(default_factory=Counter)  # by why


def read_texts(paths: Sequence[Path], settings: Settings) -> Texts:
    texts, seen, room = Texts(), set[str](), MOST_CHARACTERS
    files = _files(paths, settings, texts.left_out)
    random.Random(0).shuffle(files)
    limited = {"max_file_size": min(settings.max_file_size, LARGEST_FILE)}
    for done, file in enumerate(inspect_files(files, settings.model_copy(update=limited)), 1):
        text = INVISIBLE_CHARACTER.sub("", _beginning(file.text))
        if not len(split_words(text)):
            texts.left_out["empty" if file.status == "scanned" else file.status] += 1
        elif text in seen:
            texts.left_out["copies"] += 1
        else:
            seen.add(text)
            texts.documents.append(Document(text, (), stored_path(file.path), file.language))
            room -= len(text)
        if room <= 0:
            texts.left_out += Counter({"not needed": len(files) - done})
            break
    return texts


def _files(paths: Sequence[Path], settings: Settings, left_out: Counter[str]) -> list[str]:
    files = set()
    for path in paths:
        if not path.exists():
            raise UsageError(f"no such file or folder: {path}")
        root = os.path.realpath(path)
        if not path.is_dir():
            files.add(root)
            continue
        for listing in walk(root, Skipping(root, settings.exclude)):
            files.update(entry.path for entry in listing.entries)
            left_out += Counter({"folders that cannot be listed": bool(listing.error)})
    return sorted(files)


def _beginning(text: str) -> str:
    """It ends with a whole line, if there is one."""
    if len(text) <= MOST_CHARACTERS_A_FILE:
        return text
    return text[: text.rfind("\n", 0, MOST_CHARACTERS_A_FILE) + 1 or MOST_CHARACTERS_A_FILE]
