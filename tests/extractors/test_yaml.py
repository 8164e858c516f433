import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from extractors.rewriting import Edit
from tests.extractors.reading import quick, read
from tests.extractors.rewriting.copies import copy_of
from tests.extractors.samples.yaml import dumped

STAFF = """\
staff:
  # on leave
  - name: "Eva L\\u00e5ng"
    home: {town: Ely}  # moved in May
  - name: Bo Ek
    home: {town: Bath}
  # joins in June
  - name: Per Berg
    home:
      town: 'King''s Lynn'
"""
WORDS = st.text("abcé1 #:'\"\n-{&", min_size=1, max_size=12)
TREES = st.recursive(
    WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner),
)


def text_of(document: str) -> str:
    reading = read(document.encode(), "a.yml")
    assert (reading.format, reading.gaps) == ("yaml", [])
    return reading.text


def test_like_records_are_a_table_with_their_comments():
    block = read(STAFF.encode(), "a.yml").block_with("Bo Ek")
    assert block.text.splitlines() == [
        "# on leave\tEva Lång\tEly\t# moved in May",
        "\tBo Ek\tBath\t",
        "# joins in June\tPer Berg\tKing's Lynn\t",
    ]


def test_each_document_is_read_and_keeps_its_lines():
    reading = read(b"a: 1\r\n---\r\n# old: Skiff\r\nb:\r\n  c: Ely\r\n# the end\r\n", "a.yaml")
    spots = [reading.place_of(text).spot for text in ("Skiff", "Ely", "the end")]
    assert spots == ["line 3", "line 5", "line 6"]


def test_aliases_are_not_expanded():
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    document = f"l0: &l0 [ha]\n{levels}"
    assert len(text_of(document)) < 3 * len(document)


@pytest.mark.parametrize(
    "document",
    [
        "db:\n  user: {{ .Values.user }}\n  password: Skiff#31\n",
        "{% if live %}\nuser: eva\n{% endif %}\n",
        "user: eva\n\tpassword: 'Skiff\n",
        "[a, " * 9999,
    ],
    ids=["helm", "jinja", "broken", "deep"],
)
def test_a_template_or_a_broken_file_is_plain_text(document):
    assert text_of(document) == document


def test_a_script_in_a_table_keeps_its_lines():
    steps = (
        "- {name: a, run: ls}\n- {name: b, run: make}\n- name: c\n  run: |\n    cd x\n    rm y\n"
    )
    assert "\ncd x\n    rm y" in text_of(steps)


def test_the_value_of_a_key_that_is_a_list_is_read():
    assert "Ely" in text_of("? [a, b]\n: Ely\n")


@quick
@given(TREES, st.booleans())
def test_no_word_is_lost(tree, is_flow):
    document = yaml.safe_dump({"top": tree}, default_flow_style=is_flow, allow_unicode=True)
    leaves = [event.value for event in yaml.parse(document) if isinstance(event, yaml.ScalarEvent)]
    text = text_of(document)
    assert all(word in text for leaf in leaves for word in leaf.split())


@pytest.mark.parametrize("replacement", ["<PERSON-1>", "*** ****", 'O\'Neill, "Bo": #1'])
def test_a_copy_is_the_same_document_with_other_values(replacement):
    def editor(blocks):
        for block in blocks:
            starts = [at for at in range(len(block.text)) if block.text.startswith("Jana", at)]
            yield [Edit(start, start + 4, replacement) for start in starts]

    document = "---\na: {0}  # {0}\nb: ['{0}', {0}]\nc: |\n  Dear {0},\n  bye\n"
    document += '{0}: !!str &x "{0}"\nd: *x'
    copy, _ = copy_of(document.format("Jana").encode(), "a.yml", editor=editor)
    assert b"Jana" not in copy
    assert yaml.safe_load(copy) == {
        **dict.fromkeys(["a", "d", replacement], replacement),
        "b": [replacement] * 2,
        "c": f"Dear {replacement},\nbye\n",
    }


def test_a_copy_of_a_template_is_its_text():
    copy, _ = copy_of(b"a: {{ b }}\r\nowner: Jana\r\n", "a.yml")
    assert copy == b"a: {{ b }}\r\nowner: Eva\r\n"


def test_front_matter_is_no_yaml_file():
    assert read(dumped({"tags": ["a"]}) + b"---\nHello", "post.md").format == "text"
