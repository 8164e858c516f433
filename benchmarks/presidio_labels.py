"""Presidio's labelling of some documents, for `drivesift evaluate FILE --against LABELS`.

    PYTHON benchmarks/presidio_labels.py FILE > LABELS

PYTHON is that of an environment with presidio-analyzer and the spaCy models below, so this file
imports nothing of ours. FILE is JSON Lines, gzipped or not, with `text` and `lang`.
"""

import gzip
import json
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

MODELS = {
    "en": "en_core_web_lg",
    "cs": "xx_ent_wiki_sm",
    "nl": "nl_core_news_md",
    "sv": "sv_core_news_lg",
}
LABELS = {
    "PERSON": "PERSON", "LOCATION": "LOCATION", "ORGANIZATION": "ORG", "DATE_TIME": "DATE",
    "EMAIL_ADDRESS": "EMAIL", "PHONE_NUMBER": "PHONE", "IBAN_CODE": "IBAN", "CREDIT_CARD": "CARD",
    "IP_ADDRESS": "IP", "URL": "URL", "US_SSN": "NATIONAL_ID", "UK_NHS": "NATIONAL_ID",
    "UK_NINO": "NATIONAL_ID", "SE_PERSONNUMMER": "NATIONAL_ID",
}  # fmt: skip
SPACY_LABELS = {
    "PERSON": "PERSON", "PER": "PERSON", "PRS": "PERSON", "LOC": "LOCATION", "GPE": "LOCATION",
    "ORG": "ORGANIZATION", "DATE": "DATE_TIME", "TME": "DATE_TIME",
}  # fmt: skip


def analyzer_for(languages: list[str]) -> Any:
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or it fetches that list
    presidio = import_module("presidio_analyzer")
    configuration = {
        "nlp_engine_name": "spacy",
        "models": [{"lang_code": code, "model_name": MODELS[code]} for code in languages],
        "ner_model_configuration": {"model_to_presidio_entity_mapping": SPACY_LABELS},
    }
    engine = presidio.nlp_engine.NlpEngineProvider(nlp_configuration=configuration).create_engine()
    return presidio.AnalyzerEngine(nlp_engine=engine, supported_languages=languages)


def spans_of(results: list[Any]) -> Iterator[dict[str, object]]:
    """Of findings that overlap, the surest."""
    taken: set[int] = set()
    for found in sorted(results, key=lambda each: (-each.score, each.start - each.end)):
        characters = range(found.start, found.end)
        if found.entity_type in LABELS and taken.isdisjoint(characters):
            taken.update(characters)
            yield {"start": found.start, "end": found.end, "label": LABELS[found.entity_type]}


def main(file: Path) -> None:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    documents = list(map(json.loads, content.splitlines()))
    analyzer = analyzer_for(sorted({document["lang"] for document in documents}))
    for document in documents:
        spans = list(spans_of(analyzer.analyze(document["text"], document["lang"])))
        print(json.dumps({"text": document["text"], "spans": spans}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
