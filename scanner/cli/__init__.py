"""The `drivesift` command: a thin layer over the library.

Each command imports what it needs when it runs, so that `--help` and a wrong call are quick.
"""

import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from scanner.cli.dismiss import dismiss
from scanner.cli.evaluate import evaluate
from scanner.cli.inspect import inspect
from scanner.cli.query import query
from scanner.cli.scan import scan
from scanner.cli.terminal import Exit, printable
from scanner.errors import UsageError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (scan, inspect, query, dismiss, evaluate):
    app.command()(command)


@app.callback(invoke_without_command=True)
def drivesift(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find the files that hold personal data, score each and say why."""
    if context.invoked_subcommand is None:
        print(f"drivesift {version('drivesift')}" if show_version else context.get_help())


def main() -> None:
    # The cores are shared out between files; NumPy's own threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(app(prog_name="drivesift", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), Exit.WRONG_CALL)
    except UsageError as error:
        _fail(str(error), Exit.WRONG_CALL)
    except OSError as error:
        _fail(str(error), Exit.UNFINISHED)


def _fail(message: str, status: Exit) -> None:
    print(f"drivesift: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    sys.exit(status)
