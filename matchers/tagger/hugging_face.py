"""Any Hugging Face token classifier, by its folder or its name on the hub."""

from logging import ERROR
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from matchers.tagger.tags import Tags
from matchers.words import Words

MOST_PIECES = 512
OVERLAP_PIECES = 48


class HuggingFaceTagger:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_pretrained(name, AutoModelForTokenClassification)
        names = self._model.config.id2label
        self._tags = [names[number] for number in range(len(names))]

    @torch.inference_mode()
    def tag(self, words: Words) -> Tags:
        """A word takes its first piece's tags, from the chunk in which it has most context."""
        chunks = self._tokenizer(
            words.text.encode(errors="replace").decode(),
            max_length=min(MOST_PIECES, self._tokenizer.model_max_length),
            stride=OVERLAP_PIECES,
            truncation=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        table = np.zeros((len(words), len(self._tags)), np.float32)
        context = np.full(len(words), -1)
        for ids, offsets in zip(chunks["input_ids"], chunks["offset_mapping"], strict=True):
            starts, ends = np.array(offsets).T
            if len(pieces := np.flatnonzero(ends > starts)):
                inside = np.r_[words.within(starts[pieces[0]], ends[pieces[-1]])]
                firsts = pieces[ends[pieces].searchsorted(words.starts[inside], "right")]
                room = np.minimum(firsts, len(ids) - firsts)
                better = room > context[inside]
                tags = self._model(torch.tensor([ids])).logits[0].float().softmax(dim=-1).numpy()
                table[inside[better]], context[inside[better]] = tags[firsts[better]], room[better]
        return Tags.of(table, self._tags)


def load_pretrained(name: str, loader: Any) -> tuple[Any, Any]:
    """The tokenizer, and the model as one of the library's `AutoModelFor...` classes loads it."""
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    torch.set_num_threads(1)  # the cores are shared out between files
    try:  # once it is downloaded, the hub is not asked again
        return _load(name, loader, local_files_only=True)
    except OSError:
        return _load(name, loader, local_files_only=False)


def _load(name: str, loader: Any, local_files_only: bool) -> tuple[Any, Any]:
    options: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    model, report = loader.from_pretrained(name, output_loading_info=True, **options)
    if report["missing_keys"]:  # the library would make them up at random
        is_tagger = loader is AutoModelForTokenClassification
        kind = "token classifier" if is_tagger else "masked language model"
        raise ValueError(f"it is not a trained {kind}")
    return AutoTokenizer.from_pretrained(name, **options), model.eval()
