"""Sends the requests for one bucket, repeats those that fail, and raises only `OSError`."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

from botocore import exceptions
from botocore.parsers import ResponseParserError

from scanner.sources.s3.clients import THREADS, Account

Answer = dict[str, Any]

PAUSE_SECONDS = (0.1, 0.3, 1, 2, 4, 8)  # before each further attempt
WATCH_SECONDS = 0.05
# After a request that got no answer, others fail at once for so many times as long as it took.
REST = 3
BUSY = {408, 429, 500, 502, 503, 504}
BY_STATUS = {401: errno.EACCES, 403: errno.EACCES, 404: errno.ENOENT}
NO_CONNECTION = (
    exceptions.ConnectionError,
    exceptions.HTTPClientError,
    exceptions.IncompleteReadError,
)
FAILURES = (exceptions.BotoCoreError, exceptions.ClientError, ResponseParserError, ValueError)
CODE = re.compile(r"[\w.]{1,60}", re.ASCII)


class RefusedError(OSError):
    """The store has answered with an error, which its `code` names."""

    code = ""


class Bucket:
    """A bucket is used by one process. Any of its threads may send requests."""

    def __init__(
        self, name: str, account: Account, patience: float, should_stop: Callable[[], bool]
    ) -> None:
        """`patience` is the most seconds for which a request is repeated."""
        self.name, self.account = name, account
        self._patience, self._should_stop = patience, should_stop
        self._signed, self._anonymous = (account.client(each, patience) for each in (True, False))
        self.threads = ThreadPoolExecutor(THREADS)
        self.host = urlsplit(self._signed.meta.endpoint_url).netloc.rpartition("@")[2]
        self._is_failing = False  # since the last answer, so that each file need not wait again
        self._rests_until = 0.0

    def ask(self, operation: str, signed: bool = True, once: bool = False, **values: Any) -> Answer:
        """Send a request. Any `Body` in the answer is bytes."""
        if time.monotonic() < self._rests_until:
            raise OSError(errno.ETIMEDOUT, f"{self.host} does not answer")
        send = getattr(self._signed if signed else self._anonymous, operation)
        deadline, pauses = time.monotonic() + self._patience, iter(() if once else PAUSE_SECONDS)
        while True:
            started = time.monotonic()
            try:
                answer = _with_body_read(send(Bucket=self.name, **values), values.get("Range"))
            except FAILURES as error:
                failure, took = self._translated(error), time.monotonic() - started
                if not _may_pass(error):
                    self._is_failing = False
                    raise failure from None
                pause = next(pauses, None)
                if pause is None or self._is_failing or not self._paused(pause, deadline):
                    self._is_failing = self._is_failing or not once
                    if failure.errno == errno.ETIMEDOUT:
                        self._rests_until = time.monotonic() + REST * took
                    raise failure from None
            else:
                self._is_failing = False
                return answer

    def pages(self, prefix: str, after: str = "", size: int = 1_000) -> Iterator[list[Answer]]:
        """List the objects whose keys have a prefix, a page at a time."""
        start: Answer = {"StartAfter": after} if after else {}
        while True:
            page = self.ask("list_objects_v2", Prefix=prefix, MaxKeys=size, **start)
            token = {"ContinuationToken": page.get("NextContinuationToken", "")}
            # Or a web page, or the first part of a listing, would pass for all that there is.
            if "IsTruncated" not in page or (
                page["IsTruncated"] and (token == start or not token["ContinuationToken"])
            ):
                raise OSError(errno.EPROTO, f"{self.host} does not list objects as S3 does")
            yield page.get("Contents", [])
            if not page["IsTruncated"]:
                return
            start = token

    def close(self) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)
        self._signed.close()
        self._anonymous.close()

    def _paused(self, seconds: float, deadline: float) -> bool:
        """Wait before another attempt, and tell whether one is still wanted."""
        until = time.monotonic() + seconds
        while until < deadline and not self._should_stop():
            if time.monotonic() >= until:
                return True
            time.sleep(WATCH_SECONDS)
        return False

    def _translated(self, error: Exception) -> OSError:
        """Word an error ourselves, since the store's message may quote a key or a signature."""
        if isinstance(error, exceptions.ClientError):
            code = error.response.get("Error", {}).get("Code", "")
            number = BY_STATUS.get(_status(error), errno.EIO)
            code = code if CODE.fullmatch(code) else str(_status(error))
            refusal = RefusedError(number, f"{self.host} answers {code}")
            refusal.code = code
            return refusal
        if isinstance(error, exceptions.SSLError):
            hint = "AWS_CA_BUNDLE names the certificates to trust"
            return OSError(errno.EPROTO, f"TLS with {self.host} has failed; {hint}")
        if isinstance(error, exceptions.ConnectTimeoutError | exceptions.ReadTimeoutError):
            return OSError(errno.ETIMEDOUT, f"{self.host} does not answer")
        if isinstance(error, NO_CONNECTION):
            return OSError(errno.EHOSTUNREACH, f"no connection to {self.host}")
        return OSError(errno.EIO, f"{os.strerror(errno.EIO)} ({type(error).__name__})")


def _with_body_read(answer: Answer, wanted_range: str | None) -> Answer:
    if body := answer.get("Body"):
        if wanted_range and "ContentRange" not in answer:  # all of it, which may not fit in memory
            body.close()
            raise ValueError("the range was ignored")
        answer["Body"] = body.read()
    return answer


def _may_pass(error: Exception) -> bool:
    if isinstance(error, exceptions.ClientError):
        return _status(error) in BUSY
    return isinstance(error, NO_CONNECTION) and not isinstance(error, exceptions.SSLError)


def _status(error: exceptions.ClientError) -> int:
    return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
