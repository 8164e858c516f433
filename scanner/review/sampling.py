"""The screens on which a random sample is drawn and judged, to tell how much the scan missed."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scanner.errors import UsageError
from scanner.review import addresses
from scanner.review.reviewer import reviewer

ANSWERS = {"yes": True, "no": False}

blueprint = Blueprint("sampling", __name__, url_prefix="/sample")


@blueprint.get("")
def result() -> str:
    index = reviewer.index
    is_drawn = bool(index.query("SELECT number FROM samples LIMIT 1"))
    return render_template(
        "sample.html", root=index.root(), result=index.sample_result() if is_drawn else None
    )


@blueprint.post("")
def draw() -> ResponseReturnValue:
    index, folder = reviewer.index, request.form.get("folder")
    if (size := request.form.get("size", type=int)) is None:
        raise UsageError("the size of a sample is a whole number")
    number = index.draw_sample([addresses.below(index.root(), folder)] if folder else [], size)
    return redirect(url_for(".file", number=number, turn=1), 303)


@blueprint.get("/<int:number>")
def next_file(number: int) -> ResponseReturnValue:
    """Go to the first file with no answer `after` a turn, or else to the result."""
    later = reviewer.index.sample_files(number)[addresses.number("after", 0) :]
    if turn := next((each.turn for each in later if each.is_sensitive is None), None):
        return redirect(url_for(".file", number=number, turn=turn), 303)
    return redirect(url_for(".result"), 303)


@blueprint.get("/<int:number>/<int(min=1):turn>")
def file(number: int, turn: int) -> str:
    """Show a file without anything that the scan made of it, which would sway the answer."""
    files = reviewer.index.sample_files(number)
    if turn > len(files):
        abort(404)
    return render_template("judge.html", number=number, file=files[turn - 1], size=len(files))


@blueprint.post("/<int:number>/<int:turn>")
def judge(number: int, turn: int) -> ResponseReturnValue:
    reviewer.index.judge_sample(number, turn, ANSWERS.get(request.form["answer"]), reviewer.author)
    return redirect(url_for(".next_file", number=number, after=turn), 303)
