"""How often `find` gives the right documents for the full names in labelled documents.

    python -m benchmarks.finding DOCUMENTS.jsonl [--forms FORMS.json] [--errors]

FORMS maps a name as it is written to its dictionary form, or to null if it is no full name. Any
other is asked for as written, with its given names first. A name is right if its matches, without
the weaker ones, are exactly the documents that are labelled with it.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from dbs.lexicons import fold
from matchers.corpus import read_documents
from matchers.documents import Document
from matchers.people.words import name_words
from scanner import Settings, find, scan


def labelled_names(documents: list[Document], forms: dict[str, str | None]) -> dict[str, set[int]]:
    """The numbers of each full name's documents."""
    holders: dict[str, set[int]] = defaultdict(set)
    spellings: dict[str, str] = {}
    for number, document in enumerate(documents):
        for span in document.spans:
            written = document.text[span.start : span.end]
            surname, _, given_names = written.partition(",")
            name = forms.get(written, " ".join(f"{given_names} {surname}".split()))
            if span.label == "PERSON" and name and sum(len(w) > 1 for w in name_words(name)) > 1:
                holders[spellings.setdefault(fold(name), name)].add(number)
    return holders


def measure(corpus: Path, forms: dict[str, str | None], shows_errors: bool) -> None:
    documents = list(read_documents(corpus))
    names = labelled_names(documents, forms)
    right = complete = with_weaker = 0
    with TemporaryDirectory() as state, TemporaryDirectory() as drive:
        for number, document in enumerate(documents):
            Path(drive, f"{number}.txt").write_text(document.text, "utf-8")
        settings = Settings(db=Path(state, "index.db"), key_file=Path(state, "key"), workers=1)
        scan(drive, settings)
        for name, expected in names.items():
            found = find(name, settings)
            sure, weaker = (
                {int(Path(file.path).stem) for file in files}
                for files in (found.matches, found.weaker)
            )
            right += sure == expected
            complete += sure >= expected
            with_weaker += sure | weaker >= expected
            if shows_errors and sure != expected:
                print(
                    f"{name}: in {sorted(expected)}, found {sorted(sure)}, weaker {sorted(weaker)}"
                )
    print(
        f"{len(names)} names: exactly the right documents for {right / len(names):.1%}, "
        f"none missed for {complete / len(names):.1%}, "
        f"or for {with_weaker / len(names):.1%} with the weaker matches"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--forms", type=Path)
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    given = json.loads(arguments.forms.read_bytes()) if arguments.forms else {}
    measure(arguments.documents, given, arguments.errors)
