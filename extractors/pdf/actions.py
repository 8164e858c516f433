"""What a PDF holds but does not print: link targets, scripts, choices, and fields on no page."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from pikepdf import Dictionary, Pdf

from extractors.blocks import WHOLE_FILE, Block, Gap, PartKind, Place
from extractors.failures import guarded
from extractors.pdf.objects import Number, Value, entries, entry, linked, listed, text_of
from extractors.text.lines import prose_blocks
from extractors.text.links import link_text

CHOICES, FORM = "choices", "form"

Labelled = Iterator[tuple[str, str]]  # a part's name, and a text of that part


def read_unprinted(objects: Pdf) -> Iterator[Block | Gap]:
    """A text that recurs, such as a link in every footer, is given once."""
    known: set[int] = set()
    placed: set[Number] = set()
    for number, page in enumerate(objects.pages, 1):
        annotations = list(linked(listed(page.obj.get("/Annots"))))
        placed.update(annotation.objgen for annotation in annotations)
        texts = chain.from_iterable(map(_texts_behind, [page.obj, *annotations]))
        place = Place(part=f"page {number}")
        yield from guarded(_blocks(texts, place, known), place)
    yield from guarded(_blocks(_document_texts(objects, placed), WHOLE_FILE, known), WHOLE_FILE)


def _blocks(texts: Labelled, place: Place, known: set[int]) -> Iterator[Block]:
    parts: dict[str, list[str]] = {}
    for part, text in texts:
        if text and hash(text) not in known:
            known.add(hash(text))
            parts.setdefault(part, []).append(text)
    for part, lines in parts.items():
        yield from prose_blocks(lines, replace(place.within(part), hidden=True))


def _document_texts(objects: Pdf, placed: set[Number]) -> Labelled:
    root = objects.Root
    yield from _texts_behind(root)
    yield from _action_texts(listed(root.get("/OpenAction")))
    for node in linked([entry(root, "/Names", "/JavaScript")], "/Kids"):
        yield from _action_texts(listed(node.get("/Names")))
    for bookmark in linked([root.get("/Outlines")], "/First", "/Next"):
        yield from _texts_behind(bookmark)
    for field in linked(listed(entry(root, "/AcroForm", "/Fields")), "/Kids"):
        yield from _texts_behind(field)
        value = text_of(field.get("/V"))
        if value and not any(each.objgen in placed for each in linked([field], "/Kids")):
            yield FORM, f"{text_of(field.get('/TU') or field.get('/T'))}: {value}"


def _texts_behind(holder: Value) -> Labelled:
    yield from _action_texts([holder.get("/A"), *entries(holder.get("/AA")).values()])
    for choice in listed(holder.get("/Opt")):
        yield CHOICES, text_of(choice)


def _action_texts(actions: list[Value]) -> Labelled:
    for action in linked(actions, "/Next"):
        yield PartKind.SCRIPTS, text_of(action.get("/JS"))
        for target in (action.get("/URI"), action.get("/F"), entry(action, "/Win", "/F")):
            if target is not None:
                yield PartKind.LINKS, link_text(_target_text(target))


def _target_text(target: Value) -> str:
    if isinstance(target, Dictionary):  # a file specification
        return text_of(target.get("/UF", target.get("/F")))
    return text_of(target)
