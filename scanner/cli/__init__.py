"""The `drivesift` command: a thin layer over the library.

Each command imports what it needs when it runs, so that `--help` and a wrong call are quick.
"""

import atexit
import gc
import io
import os
import sys
from typing import Annotated, TextIO

import typer

from dbs.index.address import without_passwords
from scanner.cli.adapt import adapt
from scanner.cli.decide import decide
from scanner.cli.dismiss import dismiss
from scanner.cli.evaluate import evaluate
from scanner.cli.find import find
from scanner.cli.fix import fix
from scanner.cli.forget import forget
from scanner.cli.inspect import inspect
from scanner.cli.output import Exit
from scanner.cli.query import query
from scanner.cli.redact import redact
from scanner.cli.report import report
from scanner.cli.request import request
from scanner.cli.retention import inventory, retention
from scanner.cli.review import review
from scanner.cli.sample import sample
from scanner.cli.scan import scan
from scanner.cli.scope import scope
from scanner.cli.scrub_and_leak_test import leak_test, scrub
from scanner.cli.status import status
from scanner.cli.train_and_tune import train, tune
from scanner.cli.watch import watch
from scanner.cli.worklist import corrections, worklist
from scanner.display import printable
from scanner.errors import UsageError
from scanner.version import installed_version

app = typer.Typer(add_completion=False, rich_markup_mode=None)
for command in (
    scan,
    watch,
    status,
    report,
    review,
    retention,
    inventory,
    inspect,
    query,
    find,
    request,
    scope,
    decide,
    dismiss,
    worklist,
    sample,
    corrections,
    forget,
    redact,
    evaluate,
    train,
    tune,
    adapt,
    scrub,
    leak_test,
):
    app.command()(command)
app.add_typer(fix)


@app.callback(invoke_without_command=True)
def drivesift(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find the files that hold personal data, score each and say why."""
    if context.invoked_subcommand is None:
        print(f"drivesift {installed_version()}" if show_version else context.get_help())


def main() -> None:
    # The cores are shared out between files; NumPy's own threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # taking every module apart at the end would only cost time
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    command = typer.main.get_command(app)
    try:  # not `app()`, whose own exit statuses are not ours
        with command.make_context("drivesift", sys.argv[1:]) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        sys.exit(stop.exit_code)
    except typer.TyperException as error:
        _fail(error.format_message(), Exit.WRONG_CALL)
    except UsageError as error:
        _fail(str(error), Exit.WRONG_CALL)
    except UnicodeEncodeError as error:
        _fail(f"not valid text: {error.object}", Exit.WRONG_CALL)
    except BrokenPipeError:
        os._exit(Exit.UNFINISHED)  # a normal exit would try to write the rest
    except KeyboardInterrupt:
        _fail("stopped; finished work is kept", Exit.UNFINISHED)
    except OSError as error:
        _fail(str(error), Exit.UNFINISHED)


def _prepared(stream: TextIO | None) -> TextIO:
    """Make a standard stream take any text. There is none if the caller has closed it."""
    stream = stream or open(os.devnull, "w")  # noqa: PTH123, SIM115
    if isinstance(stream, io.TextIOWrapper):
        # Only a terminal has an encoding of its own. Windows would give files its code page.
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")
    return stream


def _fail(message: str, status: Exit) -> None:
    line = printable(without_passwords(" ".join(message.splitlines())))
    try:
        print(f"drivesift: {line}", file=sys.stderr, flush=True)
        sys.stdout.flush()
    except OSError:  # a closed pipe, on which a normal exit would fail too, with another status
        os._exit(status)
    sys.exit(status)
