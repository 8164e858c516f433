"""The words in a Hugging Face masked language model or token classifier, and in its tokenizer."""

import math
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForTokenClassification

from matchers.tagger.hugging_face import MOST_PIECES, load_pretrained
from matchers.training.anonymity.memory import TOP, Blank, Guess
from matchers.training.anonymity.tokenizer import save_tokenizer_without, stems, words_by_id
from matchers.words import split_words

NEVER = -1e4  # the bias of a piece that stands for no word


class HuggingFaceMemory:
    def __init__(self, name: str) -> None:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        self._predicts = "ForTokenClassification" not in str(config.architectures)
        loader = AutoModelForMaskedLM if self._predicts else AutoModelForTokenClassification
        self._tokenizer, self._model = load_pretrained(name, loader)
        self._words = words_by_id(self._tokenizer)
        if not self._words:  # the library makes up an empty tokenizer where there is none
            raise ValueError("it has no tokenizer")
        needed = stems(self._tokenizer)
        self._entries = {at: word for at, word in self._words.items() if at not in needed}
        self._ids = torch.tensor(list(self._words))
        self._most = min(MOST_PIECES, self._model.config.max_position_embeddings - 2)

    def entries(self) -> Collection[str]:
        return set(self._entries.values())

    @torch.no_grad()
    def save_without(self, entries: Collection[str], out: Path) -> None:
        """Every piece keeps its number, so the model keeps its shape."""
        ids = [number for number, word in self._entries.items() if word in entries]
        model = deepcopy(self._model)
        for layer in filter(None, [model.get_input_embeddings(), model.get_output_embeddings()]):
            layer.weight[ids] = 0
            if getattr(layer, "bias", None) is not None:
                layer.bias[ids] = NEVER
        save_tokenizer_without(self._tokenizer, ids, out)
        model.save_pretrained(out)

    @torch.inference_mode()
    def guess(self, blank: Blank) -> Guess | None:
        if not self._predicts:
            return None
        scores = self._scores(blank, 1)[0, self._ids]
        best = self._ids[scores.argsort(descending=True)[:TOP]].tolist()
        return Guess([self._words[number] for number in best], self._spelt(blank))

    def _spelt(self, blank: Blank) -> dict[str, int]:
        """With a mask for each piece of the name, a word ranks as the product of its pieces."""
        name = split_words(" " * blank.before[-1:].isspace() + blank.name)
        pieces = self._tokenizer(name.text, add_special_tokens=False, return_offsets_mapping=True)
        ids, ends = pieces["input_ids"], [end for _, end in pieces["offset_mapping"]]
        if not 1 < len(ids) < self._most // 2:
            return {}
        scores = self._scores(blank, len(ids))
        ranks = (scores >= scores.gather(1, torch.tensor(ids)[:, None])).sum(dim=1).tolist()
        owners = name.ends.searchsorted(ends).tolist()
        spelt = {}
        for number, word in enumerate(name.forms):
            own = [place for place, owner in enumerate(owners) if owner == number]
            if own and all(ids[place] != self._tokenizer.unk_token_id for place in own):
                spelt[word] = math.prod(ranks[place] for place in own)
        return spelt

    def _scores(self, blank: Blank, masks: int) -> Tensor:
        """For each of so many masks in the blank, the score of every piece."""
        tokenizer, reach = self._tokenizer, (self._most - masks) // 2 - 1
        before, after = (
            tokenizer.encode(text, add_special_tokens=False, verbose=False)
            for text in (blank.before.rstrip(" "), blank.after)
        )
        frame: list[Any] = tokenizer.encode("")  # what opens and closes a text
        left = [*frame[:1], *before[-reach:]]
        ids = [*left, *[tokenizer.mask_token_id] * masks, *after[:reach], *frame[1:]]
        scores: Tensor = self._model(torch.tensor([ids])).logits[0, len(left) : len(left) + masks]
        return scores
