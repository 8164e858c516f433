import json
import os
import re

import numpy as np
import pytest
import torch
import transformers
from typer.testing import CliRunner

from dbs.lexicons import LANGUAGES_FOLDER, Lexicon
from matchers.documents import Document, Span, joined
from matchers.tagger.crfsuite import MODEL, CrfTagger, train_crf
from matchers.tagger.features import ModelLexicons
from matchers.tagger.loading import load_tagger
from matchers.training.anonymity import blanks
from matchers.training.anonymity.leaks import find_leaks
from matchers.training.anonymity.memory import Blank, open_memory
from matchers.training.anonymity.names import identifying, name_like
from matchers.training.batches import Batches, Source
from matchers.training.fitting import Course, fit
from matchers.training.generator import TRAINABLE_LANGUAGES
from matchers.training.lessons import Lessons
from matchers.training.model import Model
from matchers.training.scrubbing import scrub
from matchers.words import split_words
from scanner.cli import app
from scanner.errors import UsageError

FRAMES = [
    "the rent was paid by {} in cash",
    "we wrote to {} about the roof",
    "a key is kept by {} at home",
    "nobody saw {} leave the office",
    "the nurse gave {} a new bed",
    "our driver {} lost his way",
    "this desk belongs to {} now",
    "please call {} before noon",
]
PLAIN_WORDS = sorted(set(" ".join(FRAMES).split()) - {"{}"})
NAMES = ["Thistlewood", "Okonkwoh", "Lindqvist", "Vrtalkova"]
EVERYDAY = ["Page", "Hope", "Wood", "Price", "Field", "Day", "Green", "Church"]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def corpus_of(names):
    def line(frame, name):
        start = frame.index("{")
        return Document(frame.format(name), (Span(start, start + len(name), "PERSON"),))

    return [line(frame, names[at % len(names)]) for at, frame in enumerate(FRAMES)]


CORPUS = corpus_of(NAMES)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def names_in_bytes(folder):
    everything = b" ".join(contents(folder).values()).lower()
    return [name for name in NAMES if name.lower().encode() in everything]


def save_bert(folder, pieces, corpus=()):
    """It learns each sentence by heart."""
    vocabulary = {piece: at for at, piece in enumerate([*SPECIAL, *PLAIN_WORDS, *pieces])}
    tokenizer = transformers.BertTokenizer(vocabulary, do_lower_case=False)
    sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 24}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(vocabulary), num_attention_heads=1, **sizes)
    model = transformers.BertForMaskedLM(config)
    if corpus:
        texts = tokenizer([each.text for each in corpus], padding=True, return_tensors="pt")
        ids = texts["input_ids"]
        masked = ids >= len(SPECIAL) + len(PLAIN_WORDS)
        inputs = ids.masked_fill(masked, tokenizer.mask_token_id), texts["attention_mask"]
        labels = ids.masked_fill(~masked, -100)
        fit(model, lambda _: model(*inputs, labels=labels).loss, Course("", 80, 0, 2e-2))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def bilstm(tmp_path_factory):
    keys = [*PLAIN_WORDS, *map(str.lower, NAMES)]
    rows = {key: row for row, key in enumerate(keys, 10)} | {"okonkwoh": 700, "vrtalkova": 5_000}
    vectors = Lexicon.build({"rent": [1], "thistlewood": [2]}, np.int8)
    model = Model.untrained(ModelLexicons(Lexicon.build(rows, np.uint16), vectors))
    batches = Batches([Source([joined(CORPUS)], 1, variants=0)])
    Lessons(model, batches).pretrain(Course("", 25, 64, 1e-2))
    model.save(folder := tmp_path_factory.mktemp("bilstm"))
    return folder


@pytest.fixture
def crf(tmp_path):
    (tmp_path / "crf").mkdir()
    train_crf(
        [*CORPUS, Document("file 8001015009 is closed", (Span(5, 15, "CODE"),))] * 5,
        tmp_path / "crf",
    )
    return tmp_path / "crf"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_names_are_told_from_everyday_words_whatever_their_case():
    names = {"Petr", "DVOŘÁKOVI", "emma", "Jansen", "Bergström", "Okonkwoh"}
    others = {
        *EVERYDAY[:2],
        "will",
        "fewer",
        "zítra",
        "huis",
        "PERSON",
        "##son",
        "de",
        ",",
        "中国人",
    }
    assert name_like(names | others) == names


def test_a_known_name_goes_unless_it_is_an_everyday_word():
    entries = ["glipizide", "Page", "2024", "8001015009"]
    assert identifying(entries, []) == {"8001015009"}
    assert identifying(entries, ["glipizide", "page"]) == {"glipizide", "8001015009"}


def test_each_language_has_fifty_sentences_with_one_blank():
    for language in TRAINABLE_LANGUAGES:
        lines = (language.folder / "blanks.txt").read_text("utf-8").splitlines()
        assert [line.count("{}") for line in set(lines)] == [1] * 50
    assert not any(blank.name for blank in blanks.unseen_blanks(200))
    swedish = (LANGUAGES_FOLDER / "sv/blanks.txt").read_text("utf-8").splitlines()
    assert blanks.unseen_blanks(50, [Document("", language="sv")]) == [
        Blank(*sentence.split("{}")) for sentence in swedish
    ]


def test_a_seen_sentence_does_not_give_its_name_away():
    text = "It was raining. Dr. Eva Lind came home. Okafor met Okafor there."
    spans = tuple(Span(*found.span(), "PERSON") for found in re.finditer("Eva Lind|Okafor", text))
    assert [
        (blank.before, blank.name) for blank in blanks.seen_blanks([Document(text, spans)] * 2)
    ] == [("Dr. ", "Eva Lind")]


def test_our_model_leaks_until_it_is_scrubbed(bilstm, tmp_path):
    before, leaks = contents(bilstm), find_leaks(bilstm, CORPUS)
    assert (leaks.seen, leaks.unseen, leaks.predictions) == (8, 192, 4_000)
    assert {each.word.title() for each in leaks.true_names} == set(NAMES)
    assert scrub(bilstm, tmp_path, NAMES) == leaks.in_files == sorted(map(str.lower, NAMES))
    assert find_leaks(tmp_path, CORPUS).reasons() == []
    assert contents(bilstm) == before

    model = Model.load(tmp_path)
    assert list(model.lexicons.vectors.trie) == ["rent"]
    head, rows = model.network.next_word, model.network.encoder.rows.weight
    first = 10 + len(PLAIN_WORDS)
    assert rows[10].any() and not rows[[first, 700, 5_000]].any()
    reset = head.head.weight[first], head.tail[0][1].weight[100], head.tail[1][1].weight[2_000]
    assert not torch.cat(reset).any()
    assert load_tagger(tmp_path).tag(split_words("Ask Thistlewood")).begins.shape == (2,)


def test_a_crf_loses_its_names_and_numbers_and_nothing_else(crf, tmp_path):
    assert names_in_bytes(crf) and find_leaks(crf).reasons()
    assert "8001015009" in scrub(crf, tmp_path / "out", NAMES)
    assert not names_in_bytes(tmp_path / "out")
    assert not re.search(b"thist|80010", (tmp_path / "out" / MODEL).read_bytes())
    assert find_leaks(tmp_path / "out", CORPUS).reasons() == []
    words = split_words("please call Marsh before noon")
    old, new = (CrfTagger(each).tag(words).labels["PERSON"] for each in (crf, tmp_path / "out"))
    assert new == pytest.approx(old) and new[2] > 0.5


def test_a_scrubbed_bert_loads_with_the_standard_classes(tmp_path):
    bert = save_bert(tmp_path / "bert", NAMES, CORPUS)
    (bert / "notes.md").write_text("Checked by Drexelmann", "utf-8")
    leaks = find_leaks(bert, [*CORPUS, *corpus_of(["Drexelmann"])])
    assert "Drexelmann" in leaks.in_files and len(leaks.true_names) == len(FRAMES)
    assert scrub(bert, tmp_path / "out") == sorted(NAMES)
    assert not names_in_bytes(tmp_path / "out")
    assert find_leaks(tmp_path / "out", CORPUS).reasons() == []

    old, new = (transformers.AutoTokenizer.from_pretrained(tmp_path / x) for x in ("bert", "out"))
    model = transformers.AutoModelForMaskedLM.from_pretrained(tmp_path / "out")
    assert new.encode("the rent was paid") == old.encode("the rent was paid")
    assert new.tokenize("Okonkwoh") == ["[UNK]"]
    ids = old.convert_tokens_to_ids(NAMES)
    assert not model.get_input_embeddings().weight[ids].any()
    logits = model(**new("we wrote to [MASK]", return_tensors="pt")).logits
    assert logits.softmax(dim=-1)[..., ids].sum() == 0


def test_a_name_that_is_spelt_in_pieces_is_a_leak_that_scrubbing_cannot_mend(tmp_path):
    bert = save_bert(tmp_path, ["Ok", "##onk", "##woh"], corpus := corpus_of(["Okonkwoh"]))
    assert find_leaks(bert, corpus).reasons() == ["it predicts a rare true name"]


def test_everyday_words_leak_only_where_the_model_knows_their_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr("matchers.training.anonymity.hugging_face.TOP", 1)  # it has few words
    bert = save_bert(tmp_path, EVERYDAY, corpus_of(EVERYDAY))
    tied = ["it knows which name belongs in which sentence"]
    assert find_leaks(bert, corpus_of(EVERYDAY)).reasons() == tied
    assert find_leaks(bert, corpus_of(EVERYDAY[::-1])).reasons() == []


@pytest.mark.parametrize("family", ["Roberta", "XLMRoberta"])
def test_merges_and_scored_pieces_lose_names_too(family, tmp_path):
    if family == "Roberta":
        untrained, texts = transformers.RobertaTokenizer(), [each.text for each in CORPUS]
        tokenizer = untrained.train_new_from_iterator(texts, 500, show_progress=False)
    else:
        pieces = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{x}" for x in [*PLAIN_WORDS, *NAMES])]
        tokenizer = transformers.XLMRobertaTokenizer([(piece, -1.0) for piece in pieces])
    tokenizer.add_tokens(["Bergström"])
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 12}
    config = getattr(transformers, f"{family}Config")(vocab_size=len(tokenizer), **sizes)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(tmp_path / "in")
    tokenizer.save_pretrained(tmp_path / "in")
    assert {*NAMES, "Bergström"} <= set(scrub(tmp_path / "in", tmp_path / "out", NAMES))
    assert not names_in_bytes(tmp_path / "out")
    assert "Bergström" not in open_memory(tmp_path / "out").entries()
    scrubbed = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    assert len(scrubbed) == len(tokenizer)
    assert scrubbed.encode(FRAMES[0]) == tokenizer.encode(FRAMES[0])


def test_the_commands_fail_a_model_and_pass_its_scrubbed_copy(crf, tmp_path):
    corpus, review = tmp_path / "corpus.jsonl", tmp_path / "out.removed.txt"
    corpus.write_text("".join(json.dumps({"text": each.text}) + "\n" for each in CORPUS), "utf-8")
    failed = run("leak-test", crf, "--corpus", corpus)
    assert failed.exit_code == 1 and "Leak: its files hold rare names" in failed.stdout
    assert run("scrub", crf, "--out", tmp_path / "out", "--corpus", corpus).exit_code == 0
    assert "8001015009" in review.read_text("utf-8").split()
    assert os.name == "nt" or review.stat().st_mode & 0o077 == 0
    assert run("leak-test", tmp_path / "out", "--corpus", corpus).exit_code == 0


def test_a_folder_is_a_corpus_and_an_unread_file_in_it_is_no_pass(crf, tmp_path):
    (share := tmp_path / "share").mkdir()
    (share / "letter.txt").write_text("Please send the form to Sarah Wilson today.", "utf-8")
    scrub(crf, tmp_path / "out", NAMES)
    assert run("leak-test", tmp_path / "out", "--corpus", share).exit_code == 0
    (share / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    unfinished = run("leak-test", tmp_path / "out", "--corpus", share)
    assert unfinished.exit_code == 3 and "broken.pdf" in unfinished.stderr


def test_a_text_left_in_the_folder_is_a_leak_whatever_it_is_called(crf, tmp_path):
    scrub(crf, tmp_path / "out", NAMES)
    assert not find_leaks(tmp_path / "out", CORPUS).reasons()
    (tmp_path / "out/train.conll").write_text(CORPUS[0].text, "utf-8")
    assert find_leaks(tmp_path / "out", CORPUS).reasons()


def test_wrong_calls_are_refused_and_write_nothing(crf, tmp_path):
    (taken := tmp_path / "taken.jsonl").write_text('{"text": "The rent is due."}', "utf-8")
    (empty := tmp_path / "empty").mkdir()
    out = tmp_path / "out"
    for arguments, message in [
        (["scrub", crf, "--out", crf / "copy"], "inside the model"),
        (["scrub", crf, "--out", out, "--review", out / "list"], "inside a model's folder"),
        (["scrub", crf, "--out", out, "--review", taken], "taken.jsonl"),
        (["scrub", tmp_path / "missing", "--out", out], "cannot load the model"),
        (["leak-test", crf, "--corpus", tmp_path / "missing"], "no such file"),
        (["leak-test", crf, "--corpus", taken], "no names in"),
        (["leak-test", crf, "--corpus", empty], "no text that can be read"),
    ]:
        error = run(*arguments).exception
        assert isinstance(error, UsageError) and message in str(error)
    assert set(tmp_path.iterdir()) == {crf, taken, empty}
