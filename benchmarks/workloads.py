"""The folders on which speed is compared. Profile on other documents, with another seed."""

import random
import sysconfig
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from benchmarks import shapes
from matchers.corpus import read_documents

PROSE = {
    "en": ("wikipedia-en", "enron_mail-en"),
    "cs": ("legislation-cs", "pirati_regions-cs"),
    "nl": ("regulations-nl", "openboek-nl"),
    "sv": ("riksdag_interpellations-sv",),
    **{code: (f"ntrex-{code}",) for code in ("de", "fr", "es", "sk")},
}
SEED = 9
TABLE_CHARACTERS = 2_000_000
TINY_FILES, TINY_CHARACTERS = 5_000, range(40, 400)


def documents(data: Path, corpus: str, words: int) -> Iterator[str]:
    """Whole documents, drawn at random until they have so many words."""
    texts = [document.text for document in read_documents(data / "text" / f"{corpus}.jsonl.gz")]
    for text in random.Random(SEED).sample(texts, len(texts)):
        if words <= 0:
            return
        words -= len(text.split())
        yield text


def prose(data: Path, language: str, words: int) -> shapes.Files:
    corpora = PROSE[language]
    return {
        f"{source}-{number}.txt": text
        for source, corpus in enumerate(corpora)
        for number, text in enumerate(documents(data, corpus, words // len(corpora)))
    }


def huge_file(data: Path, words: int) -> shapes.Files:
    return {"all.txt": "\n\n".join(documents(data, "wikipedia-en", words))}


def tiny_files(data: Path) -> shapes.Files:
    """A line of a mail in each, and no two alike."""
    lines = (line for text in documents(data, "enron_mail-en", 10**6) for line in text.splitlines())
    fitting = dict.fromkeys(line for line in lines if len(line) in TINY_CHARACTERS)
    return {f"{number}.txt": line for number, line in enumerate(islice(fitting, TINY_FILES))}


def source_tree(characters: int) -> shapes.Files:
    """Modules of Python's own library, drawn at random."""
    paths, files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")), {}
    for path in random.Random(SEED).sample(paths, len(paths)):
        files[path.name] = path.read_text("utf-8")
        if (characters := characters - len(files[path.name])) <= 0:
            break
    return files


def first_rows(make: Callable[[random.Random], shapes.Files]) -> shapes.Files:
    files = make(random.Random(SEED))
    return {name: text[: text.rfind("\n", 0, TABLE_CHARACTERS) + 1] for name, text in files.items()}


def write(files: shapes.Files, folder: Path) -> None:
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
