import shutil

import pytest

from matchers.documents import Document, Span
from matchers.tagger.crfsuite import MODEL, train_crf
from matchers.tagger.folder import SHIPPED_MODEL, ModelError
from matchers.tagger.loading import load_tagger
from matchers.words import split_words
from scanner import find_entities, load_settings

PUBLIC_MODEL = "dslim/bert-base-NER"


def tagged(tagger, text, label):
    words = split_words(text)
    likelihoods = tagger.tag(words).labels[label]
    return [word for word, each in zip(words.forms, likelihoods, strict=True) if each > 0.5]


@pytest.fixture
def crf(tmp_path):
    names = ("Tove", "Ingrid", "Marek", "Ruben", "Alice", "Olga")
    spans = (Span(10, 10 + len(name), "PERSON") for name in names)
    texts = (f"Signed by {name} at the Depot." for name in names)
    train_crf([Document(text, (span,)) for text, span in zip(texts, spans, strict=True)], tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", [path.name for path in sorted(SHIPPED_MODEL.glob("[!w]*"))])
def test_a_model_with_a_damaged_file_is_an_error_that_names_it(tmp_path, name):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "ours")
    (folder / name).write_bytes((folder / name).read_bytes()[:150])
    with pytest.raises(ModelError, match=r"cannot load the model .*ours"):
        load_tagger(folder)


def test_a_crf_learns_from_a_few_sentences(crf):
    assert tagged(load_tagger(crf), "Signed by Henrik at the Depot.", "PERSON") == ["Henrik"]


def test_the_shipped_tagger_gives_the_labels_that_a_model_lacks(crf):
    assert "Mill" in tagged(
        load_tagger(crf), "She lives at 14 Mill Lane, Leeds LS1 4AB.", "ADDRESS"
    )


def test_a_damaged_crf_is_refused_before_the_library_reads_it(crf):
    (crf / MODEL).write_bytes((crf / MODEL).read_bytes()[:200])
    with pytest.raises(ModelError, match="damaged"):
        load_tagger(crf)


def test_a_folder_is_never_taken_for_a_name_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    assert load_settings(model="models/mistyped").model == tmp_path / "models/mistyped"
    assert not load_settings(model=PUBLIC_MODEL).model.is_absolute()


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 12, "vocab_size": 12}
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="not a trained token classifier"):
        load_tagger(tmp_path)


def test_a_hugging_face_model_tags_long_text_without_seams():
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.snapshot_download(PUBLIC_MODEL, allow_patterns=["*.json", "*.txt", "*.safetensors"])
    except OSError:
        pytest.skip("the hub cannot be reached")
    text = "The lease was signed by Miriam Oakley last week, and it is in the post.\n" * 40
    entities = find_entities(text, load_settings(model=PUBLIC_MODEL))
    assert [each.text for each in entities if each.label == "PERSON"] == ["Miriam Oakley"] * 40
