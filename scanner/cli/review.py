"""`drivesift review`."""

import signal
import sys
import threading
from itertools import count
from typing import Annotated

import typer

from scanner.cli.options import Database, KeyFile, SettingsFile


def review(
    db: Database = None,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who decides, if not your account's name.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65_535, metavar="N", help="The port, if not any free one.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the link, and do not open it.")
    ] = False,
    key_file: KeyFile = None,
    settings_file: SettingsFile = None,
) -> None:
    """Review the flagged files in a browser, and decide on them. It runs until it is stopped."""
    import webbrowser

    from scanner import Index, load_settings
    from scanner.review.server import serve

    links = count()

    def show_link(link: str) -> None:
        if next(links):
            print(f"A browser has entered. For another one, open {link}", flush=True)
            return
        print(f"Open {link}\nThe link works once, on this machine. Ctrl-C stops.", flush=True)
        if sys.stdout.isatty() and not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(Index(load_settings(settings_file, db=db, key_file=key_file)), show_link, port, author)
