"""What `adapt` costs, and whether its model has forgotten anything.

    python -m benchmarks.adapting CORPUS [--pages N] [OPTION OF ADAPT]...

Cuts a corpus into files of 500 words, adapts to them, and evaluates both models on the office
documents. The time is that of all processes.
"""

import argparse
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from matchers.corpus import read_documents
from matchers.training.anonymity.leaks import find_leaks
from scanner.models.evaluation import ALL, DIRECT, evaluate, scores
from scanner.models.labelled_documents import annotated_labels, read_labelled
from scanner.settings import Settings

PAGE = re.compile(r"(?:\S+\s+){500}")
OFFICE = Path(__file__).with_name("data") / "development.jsonl"


def accuracy(settings: Settings) -> str:
    documents = read_labelled([OFFICE])
    comparison = evaluate(documents, annotated_labels(documents), settings)
    by_label = scores(comparison.words[ALL])
    figures = ", ".join(f"{name} {by_label[name].f1:.3f}" for name in ("PERSON", DIRECT, ALL))
    right = sum(count for (true, given), count in comparison.levels.items() if true == given)
    return f"{figures}; {right} of {len(documents)} levels right"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=1_000)
    arguments, options = parser.parse_known_args()
    text = "\n\n".join(document.text for document in read_documents(arguments.corpus))
    with TemporaryDirectory() as work:
        pages, model = Path(work, "pages"), Path(work, "model")
        pages.mkdir()
        for number, page in enumerate(islice(PAGE.finditer(text), arguments.pages)):
            (pages / f"{number}.txt").write_text(page[0], "utf-8")
        command = ["scanner", "adapt", str(pages), "--out", str(model), *options]
        subprocess.run([sys.executable, "-m", *command], check=True)
        print(f"{os.times().children_user + os.times().children_system:.0f} CPU-seconds")
        print("before:", accuracy(Settings()))
        print("after:", accuracy(Settings(model=model)))
        print("leaks:", "; ".join(find_leaks(model).reasons()) or "none")


if __name__ == "__main__":
    main()
