"""Reads the texts of a folder as a scan does, up to as much as training can use."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from matchers.documents import Document
from matchers.windows import INVISIBLE_CHARACTER
from matchers.words import split_words
from scanner.inspection import inspect_files
from scanner.settings import Settings
from scanner.sources.given_files import LeftOut, given_files
from scanner.sources.paths import stored_path
from scanner.sources.routing import Router

MOST_CHARACTERS = 6_000_000  # some 2,000 pages
MOST_CHARACTERS_A_FILE = 100_000  # or one export would drown the rest
LARGEST_FILE = 25  # MB


@dataclass
class Texts:
    documents: list[Document] = field(default_factory=list)  # in random order
    left_out: Counter[str] = field(default_factory=Counter)  # counts by reason


def read_texts(paths: Sequence[Path], settings: Settings) -> Texts:
    texts, seen, room, passed = Texts(), set[str](), MOST_CHARACTERS, list[LeftOut]()
    with closing(Router(settings)) as source:
        files = sorted(
            each.entry.path for each in given_files(source, paths, settings, passed.append)
        )
    texts.left_out.update(each.reason for each in passed)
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


def _beginning(text: str) -> str:
    """Cut a long text to the limit for one file, at a line end if there is one."""
    if len(text) <= MOST_CHARACTERS_A_FILE:
        return text
    return text[: text.rfind("\n", 0, MOST_CHARACTERS_A_FILE) + 1 or MOST_CHARACTERS_A_FILE]
