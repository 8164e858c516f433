"""Lets no request reach the app but those of a browser that has opened the secret link."""

import secrets
import threading
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

HOST, COOKIE = "127.0.0.1", "drivesift"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NO_ENTRY = "To enter, open the newest link that `drivesift review` has printed. Each works once.\n"


class Guard:
    """Exchanges a link's token for a cookie, and checks each request's cookie, host and origin.

    A token works once, so one that a browser's history keeps is of no use. A browser sends a
    cookie to every port of its host, so ours is tied to a path that other servers cannot guess.
    """

    def __init__(self, app: WSGIApplication, on_token_used: Callable[[], object]) -> None:
        self.token, self.path = secrets.token_urlsafe(), f"/{secrets.token_hex(6)}"
        self._app, self._on_token_used = app, on_token_used
        self._cookie, self._lock = secrets.token_urlsafe(), threading.Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._answer(Request(environ, populate_request=False, shallow=True))
        response.headers.update(HEADERS)
        return response(environ, start_response)

    def _answer(self, request: Request) -> Response:
        environ = request.environ
        host = environ.get("HTTP_HOST")
        if host not in [f"{name}:{environ['SERVER_PORT']}" for name in (HOST, "localhost")]:
            return Response(NO_ENTRY, 403)
        if request.path == "/" and self._use_token(request.args.get("token", "")):
            response = redirect(f"{self.path}/", 303)
            response.set_cookie(
                COOKIE, self._cookie, path=self.path, httponly=True, samesite="Strict"
            )
            return response
        is_ours = request.origin == f"http://{host}" or (
            request.method in ("GET", "HEAD") and not request.origin
        )
        has_cookie = any(_is_same(each, self._cookie) for each in request.cookies.getlist(COOKIE))
        if not (is_ours and has_cookie and request.path.startswith(f"{self.path}/")):
            return Response(NO_ENTRY, 403)
        below = {
            "SCRIPT_NAME": self.path,
            "PATH_INFO": environ["PATH_INFO"].removeprefix(self.path),
        }
        return Response.from_app(self._app, environ | below)

    def _use_token(self, token: str) -> bool:
        with self._lock:
            if is_right := _is_same(token, self.token):
                self.token = secrets.token_urlsafe()
                self._on_token_used()
        return is_right


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
