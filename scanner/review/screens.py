"""The screens that only show something: overview, queue, file, log, retention and downloads."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path

from flask import Blueprint, abort, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue

from dbs.private_files import temporary_folder
from scanner.errors import UsageError
from scanner.review import addresses
from scanner.review.addresses import link
from scanner.review.reviewer import reviewer
from scanner.selection import Selection

CASES_A_PAGE, ROWS_A_PAGE = 25, 50

blueprint = Blueprint("screens", __name__)


@blueprint.get("/")
def overview() -> str:
    index = reviewer.index
    root, folder = index.root(), request.args.get("folder")
    shown = index.overview(addresses.below(root, folder) if folder else None)
    return render_template("home.html", root=root, overview=shown)


@blueprint.get("/trend")
def trend() -> str:
    """Give a part of the overview, which comes after the rest since it takes as long again."""
    index = reviewer.index
    points = index.trend(Selection(addresses.selection(index.root()).folders))
    return render_template("history.html", points=points)


@blueprint.get("/queue")
def queue() -> ResponseReturnValue:
    index, page = reviewer.index, addresses.number("page", 1)
    first = (page - 1) * CASES_A_PAGE
    choices = index.filter_choices()
    show = partial(
        render_template, "queue.html", root=choices.root, choices=choices, given=addresses.filters()
    )
    try:
        selection = addresses.selection(choices.root)
        shown = index.queue(selection, first, CASES_A_PAGE)
    except UsageError as error:
        return show(queue=None, problem=str(error)), 400
    if page > 1 and not shown.cases:  # its last files have just been decided
        return redirect(link(".queue"), 303)
    return show(queue=shown, selection=selection, page=page, first=first, size=CASES_A_PAGE)


@blueprint.get("/next")
def next_file() -> ResponseReturnValue:
    """Go to the file `at` a place in the queue, or past it if it is the one we come `after`."""
    index, at = reviewer.index, addresses.number("at", 0)
    cases = index.queue(addresses.selection(index.root()), at, 2).cases
    for place, case in enumerate(cases, at):
        if case.file.path != request.args.get("after"):
            return redirect(link(".file", path=case.file.path, at=place), 303)
    return redirect(link(".queue"), 303)


@blueprint.get("/file")
def file() -> str:
    index, path = reviewer.index, request.args["path"]
    root = index.root()
    at = addresses.number("at", 0) if "at" in request.args else None
    return render_template(
        "file.html",
        root=root,
        details=index.file_details(path, addresses.selection(root)),
        decisions=index.decisions(path, ROWS_A_PAGE),
        at=at,
        page=(at or 0) // CASES_A_PAGE + 1,
    )


@blueprint.route("/context", methods=["GET", "POST"])
def context() -> str:
    """Give a file's findings in their context. Only a POST, which is logged, unmasks them."""
    is_abandoned = request.environ["waitress.client_disconnected"]
    page, reveal = addresses.number("page", 1), request.method == "POST"
    preview = reviewer.index.preview(
        request.args["path"],
        request.args.get("only"),
        page,
        reveal=reveal,
        author=reviewer.author,
        patient="patient" in request.args,
        read=partial(reviewer.previewer.read, is_abandoned=is_abandoned),
    )
    return render_template(
        "context.html",
        preview=preview,
        page=page,
        is_revealed=reveal,
        is_blind="blind" in request.args,
    )


@blueprint.get("/decisions")
def log() -> str:
    index, page = reviewer.index, addresses.number("page", 1)
    decisions = index.decisions(limit=page * ROWS_A_PAGE + 1)[(page - 1) * ROWS_A_PAGE :]
    reveals = index.query(f"SELECT * FROM reveals ORDER BY time DESC LIMIT {ROWS_A_PAGE}")
    return render_template(
        "log.html",
        root=index.root(),
        decisions=decisions[:ROWS_A_PAGE],
        has_more=len(decisions) > ROWS_A_PAGE,
        page=page,
        reveals=[row | {"time": datetime.fromisoformat(row["time"])} for row in reveals],
    )


@blueprint.get("/retention")
def retention() -> str:
    has_rules = bool(reviewer.index.settings.retention)
    return render_template("retention.html", has_rules=has_rules, page=addresses.number("page", 1))


@blueprint.get("/overdue")
def overdue() -> str:
    index = reviewer.index
    return render_template(
        "overdue.html",
        root=index.root(),
        rules=index.settings.retention,
        retention=index.retention(),
        page=addresses.number("page", 1),
        size=ROWS_A_PAGE,
    )


@blueprint.get("/download/<name>")
def download(name: str) -> ResponseReturnValue:
    index = reviewer.index
    selection = addresses.selection(index.root())
    writers: dict[str, Callable[[Path], object]] = {
        "files.csv": partial(index.write_report, selection=selection),
        "report.html": partial(index.write_report, selection=selection),
        "worklist.xlsx": partial(index.write_worklist, selection=selection),
        "overdue.csv": partial(index.retention, None),
        "inventory.xlsx": index.write_inventory,
    }
    write = writers.get(name) or abort(404)
    with temporary_folder() as folder:
        write(folder / name)
        content = BytesIO((folder / name).read_bytes())
    return send_file(content, as_attachment=True, download_name=f"drivesift-{name}")
