"""The requests that change the index: decisions, their undoing, and a returned worklist."""

from urllib.parse import unquote

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from dbs.private_files import temporary_folder
from scanner.errors import UsageError
from scanner.review import addresses
from scanner.review.addresses import link
from scanner.review.reviewer import reviewer
from scanner.review.wording import what_was_decided
from scanner.sources.paths import folder_of

blueprint = Blueprint("deciding", __name__)


@blueprint.post("/decide")
def decide() -> ResponseReturnValue:
    """Decide on the ticked files and those with their cause, or on all that are selected."""
    index, form = reviewer.index, request.form
    selection, state = addresses.selection(index.root()), form["decision"]
    # A path is percent-encoded, as a form would change the line breaks in it.
    paths = list(map(unquote, form.getlist("path")))
    if not (paths or "everything" in form):
        raise UsageError("tick at least one file first")
    if "same_cause" in form:
        others, folders = index.with_same_cause(paths, selection), set(map(folder_of, paths))
        # That data may stay in one place says nothing of its copies elsewhere.
        paths += (path for path in others if state != "approved" or folder_of(path) in folders)
    decision = index.decide(
        selection if "everything" in form else paths,
        state,
        author=reviewer.author,
        note=form.get("note", ""),
        until=form.get("until") if state == "approved" else None,
        assignee=form.get("assignee") if state == "assigned" else None,
    )
    flash(what_was_decided(decision), link(".undo", number=decision.number, back=_came_from()))
    if "at" in request.args:
        return redirect(link("screens.next_file", at=request.args["at"], after=paths[0]), 303)
    return redirect(_came_from(), 303)


@blueprint.post("/undo/<int:number>")
def undo(number: int) -> ResponseReturnValue:
    decision = reviewer.index.undo_decision(number, reviewer.author)
    flash(f"Undone. {what_was_decided(decision)}", "")
    return redirect(_came_from(), 303)


@blueprint.post("/worklist")
def take_worklist() -> str:
    with temporary_folder() as folder:
        request.files["worklist"].save(path := folder / "worklist.xlsx")
        try:
            returned = reviewer.index.read_worklist(path, reviewer.author)
        except UsageError as error:
            raise UsageError(str(error).replace(str(path), "the worklist")) from None
    return render_template("returned.html", returned=returned)


def _came_from() -> str:
    """Give the screen to return to, which is never another site."""
    address = request.args.get("back") or request.referrer or ""
    is_ours = address.startswith(request.url_root) and address.isprintable()
    return address if is_ours else link("screens.queue")
