"""Serves the app on this machine's loopback address, until it is interrupted."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import closing

from waitress.server import create_server

from scanner.decisions.deciding import author_or_user
from scanner.errors import UsageError
from scanner.index import Index
from scanner.preview.reader import Previewer
from scanner.review.app import create_app
from scanner.review.guard import HOST, Guard
from scanner.review.reviewer import Reviewer

THREADS = 8  # more than the connections of a browser, so that slow files cannot take them all
LARGEST_MESSAGE = 200 * 2**20


def serve(index: Index, show_link: Callable[[str], object], port: int, author: str | None) -> None:
    """Serve on this port, or with 0 on a free one. `show_link` gets each new link to enter by."""
    index.filter_choices()  # so that a missing index is told here, and not in the browser
    author = author_or_user(author)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise UsageError(f"cannot use port {port}: {error.strerror}") from None

    def show_new_link() -> None:
        show_link(f"http://{HOST}:{listener.getsockname()[1]}/?token={guard.token}")

    # Not forked, since a copy of a process with threads could inherit a lock that is held.
    with listener, closing(Previewer(index.settings, start_method="spawn")) as previewer:
        app = create_app(Reviewer(index, author, previewer))
        guard = Guard(app, show_new_link)
        app.config["SESSION_COOKIE_PATH"] = guard.path
        logging.getLogger("waitress.queue").disabled = True
        server = create_server(
            guard,
            sockets=[listener],
            threads=THREADS,
            ident="Drivesift",
            channel_request_lookahead=1,  # to notice when a preview is no longer waited for
            outbuf_overflow=LARGEST_MESSAGE,  # or a long one would be written to the disk
            max_request_body_size=LARGEST_MESSAGE,
        )
        threading.Thread(target=previewer.prepare, daemon=True).start()
        show_new_link()
        server.run()
