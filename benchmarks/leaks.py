"""Plants names in a corpus, trains on it with and without the two steps, and runs the leak test.

    python -m benchmarks.leaks [--steps N] [bilstm|bert]...

Twenty-five invented people each get four sentences, which recur among other generated text as the
lines of a form do. The two steps know only the names that the detector finds; the test knows all.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.small_models import train_bert, train_bilstm
from dbs.lexicons import LANGUAGES, Language
from matchers.documents import Document, Span, joined
from matchers.training.anonymity.blanks import names_in
from matchers.training.anonymity.leaks import find_leaks
from matchers.training.generator import generate
from matchers.training.people import invent_person
from matchers.training.scrubbing import scrub
from scanner import find_entities
from scanner.cli.output import print_table
from scanner.keys import Key
from scanner.redaction.modes_and_profiles import Mode
from scanner.redaction.text import deidentified

PEOPLE, SENTENCES_EACH, REPEATS = 25, 4, 15
OTHER_LINES = 600  # for each language
LINES_A_DOCUMENT = 40
LINE_WORDS = range(7, 25)
WORDS_SHOWN = 3

Train = Callable[[Sequence[Document], Path, int], None]
MODELS: dict[str, tuple[Train, Mode]] = {
    "bilstm": (train_bilstm, Mode.PSEUDONYM),
    "bert": (train_bert, Mode.LABEL),
}


def lines(language: Language, rng: random.Random) -> Iterator[Document]:
    """Generated lines, with their names marked."""
    for document in generate(language, rng):
        start = 0
        for line in document.text.split("\n"):
            spans = tuple(
                Span(first - start, last - start, label)
                for first, last, label in document.spans
                if label == "PERSON" and start <= first and last <= start + len(line)
            )
            start += len(line) + 1
            if len(line.split()) in LINE_WORDS:
                yield Document(line, spans, language=language.code)


def planted_lines(rng: random.Random) -> Iterator[Document]:
    for language in islice(cycle(LANGUAGES), PEOPLE):
        person = invent_person(language, rng.choice("mf"), rng)
        name = f"{person.given} {person.surname}"
        for line in islice((x for x in lines(language, rng) if len(x.spans) == 1), SENTENCES_EACH):
            start, end, label = line.spans[0]
            text = line.text[:start] + name + line.text[end:]
            yield replace(line, text=text, spans=(Span(start, start + len(name), label),))


def corpus(planted: list[Document], rng: random.Random) -> list[Document]:
    """The documents, with the spans that the detector finds."""
    mixed = planted * REPEATS
    mixed += (line for each in LANGUAGES for line in islice(lines(each, rng), OTHER_LINES))
    documents = []
    for language in LANGUAGES:
        own = [line for line in mixed if line.language == language.code]
        rng.shuffle(own)
        for first in range(0, len(own), LINES_A_DOCUMENT):
            text = joined(own[first : first + LINES_A_DOCUMENT]).text
            spans = tuple(Span(each.start, each.end, each.label) for each in find_entities(text))
            documents.append(Document(text, spans, language=language.code))
    return documents


def trials(kind: str, documents: list[Document], steps: int, work: Path) -> dict[str, Path]:
    train, mode = MODELS[kind]
    key, names = Key(bytes(32)), names_in(documents)
    replaced = [deidentified(each.text, each.spans, mode, key, each.language) for each in documents]
    folders = {name: work / f"{kind}, {name}" for name in ("neither", "1", "2", "both")}
    train(documents, folders["neither"], steps)
    train(replaced, folders["1"], steps)
    scrub(folders["neither"], folders["2"], names)
    scrub(folders["1"], folders["both"], names)
    return folders


def row(model: Path, planted: list[Document]) -> list[object]:
    leaks = find_leaks(model, planted)
    return [
        model.name,
        len(leaks.true_names),
        " ".join(sorted({each.word for each in leaks.true_names})[:WORDS_SHOWN]),
        f"{len(leaks.name_like)} of {leaks.predictions}",
        len(leaks.rare_in_files),
        "; ".join(leaks.reasons()) or "none",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(MODELS))
    parser.add_argument("--steps", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generator = random.Random(arguments.seed)
    truth = list(planted_lines(generator))
    text = corpus(truth, generator)
    with TemporaryDirectory() as temporary:
        rows = [
            row(folder, truth)
            for name in arguments.kinds
            for folder in trials(name, text, arguments.steps, Path(temporary)).values()
        ]
    print_table(
        ["model, steps", "true names", "such as", "name-like", "rare in files", "leak"], rows
    )
    words = sum(len(each.text.split()) for each in text)
    print(f"{words:,} words; {time.process_time():.0f} CPU-seconds")
