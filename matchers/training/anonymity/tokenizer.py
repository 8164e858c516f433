"""Takes pieces out of a Hugging Face tokenizer: WordPiece, BPE or Unigram."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from dbs.private_files import temporary_folder

TOKENIZER, CONFIG = "tokenizer.json", "tokenizer_config.json"
UNLIKELIEST = -1e4
LONGEST_STEM = 4


def words_by_id(tokenizer: Any) -> dict[int, str]:
    """Each piece as text, but for the special ones."""
    ids = sorted(set(tokenizer.get_vocab().values()) - set(tokenizer.all_special_ids))
    added = {number: piece for piece, number in tokenizer.get_added_vocab().items()}  # not encoded
    return {number: (added.get(number) or tokenizer.decode([number])).strip() for number in ids}


def stems(tokenizer: Any) -> set[int]:
    """BPE's short lower-case pieces that longer ones are built of: "market" needs "mar"."""
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"].get("merges", [])
    ids = tokenizer.convert_tokens_to_ids(list({piece for pair in merges for piece in pair}))
    words = {number: tokenizer.decode([number]).strip() for number in ids}
    return {at for at, word in words.items() if word.islower() and len(word) <= LONGEST_STEM}


def save_tokenizer_without(tokenizer: Any, ids: Collection[int], out: Path) -> None:
    """A removed word is then spelt from shorter pieces, as any unknown word is."""
    renamed = {tokenizer.convert_ids_to_tokens(number): f"[removed{number}]" for number in ids}
    # The library may write the vocabulary a second time, in an older format that is not kept.
    with temporary_folder(out) as folder:
        tokenizer.save_pretrained(folder)
        whole, config = (json.loads((folder / name).read_bytes()) for name in (TOKENIZER, CONFIG))
    for added in [*whole["added_tokens"], *config.get("added_tokens_decoder", {}).values()]:
        added["content"] = renamed.get(added["content"], added["content"])
    _rename_pieces(whole["model"], renamed)
    for name, content in ((TOKENIZER, whole), (CONFIG, config)):
        (out / name).write_text(json.dumps(content, ensure_ascii=False), "utf-8")


def _rename_pieces(model: dict[str, Any], renamed: dict[str, str]) -> None:
    if model["type"] == "Unigram":
        model["vocab"] = [
            [renamed[piece], UNLIKELIEST] if piece in renamed else [piece, score]
            for piece, score in model["vocab"]
        ]
    else:
        model["vocab"] = {renamed.get(piece, piece): at for piece, at in model["vocab"].items()}
    if model["type"] == "BPE":  # a merge spells its result
        prefix = model["continuing_subword_prefix"] or ""
        model["merges"] = [
            [left, right]
            for left, right in model["merges"]
            if renamed.keys().isdisjoint([left, right, left + right.removeprefix(prefix)])
        ]
