"""Puts the Flask app together from its screens, templates and error pages."""

import secrets
from pathlib import Path

import jinja2
from flask import Flask, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from scanner.errors import UsageError
from scanner.report.commands import Commands
from scanner.report.html_page import FILTERS, JINJA_OPTIONS, TEMPLATES
from scanner.review import addresses, deciding, sampling, screens, wording
from scanner.review.reviewer import Reviewer

MOST_FORM_BYTES = 2**22


def create_app(reviewer: Reviewer) -> Flask:
    """Make the app, which checks nobody: it must stand behind a `Guard`."""
    app = Flask("scanner.review")
    app.config.update(
        REVIEWER=reviewer,
        SECRET_KEY=secrets.token_bytes(),
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_FORM_MEMORY_SIZE=MOST_FORM_BYTES,
    )
    loader = jinja2.FileSystemLoader([Path(__file__).with_name("templates"), TEMPLATES])
    app.jinja_options = JINJA_OPTIONS | {"loader": loader}
    app.jinja_env.filters.update(FILTERS | wording.FILTERS)
    options, _ = reviewer.index.settings.as_options()
    app.jinja_env.globals.update(
        wording.WORDS,
        link=addresses.link,
        author=reviewer.author,
        commands=Commands(options, options),
    )
    for module in (screens, deciding, sampling):
        app.register_blueprint(module.blueprint)
    app.add_url_rule("/report.css", "style", lambda: send_from_directory(TEMPLATES, "report.css"))
    app.before_request(_refuse_nul)
    for error in (UsageError, OSError, HTTPException):
        app.register_error_handler(error, _error_page)
    return app


def _refuse_nul() -> None:
    if any("\0" in value for values in request.values.listvalues() for value in values):
        raise UsageError("a name or note cannot hold a NUL character")


def _error_page(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = 400 if isinstance(error, UsageError) else 503, str(error)
    return render_template("error.html", status=status, message=message), status
