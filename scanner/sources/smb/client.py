"""Sends requests about a URL to the share that has it, through any DFS link that is allowed."""

import errno
import time
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from smbprotocol.header import NtStatus
from smbprotocol.ioctl import CtlCode

from scanner.sources.paths import parents
from scanner.sources.smb import dfs, messages
from scanner.sources.smb.connection import Connection, Exchange, LostError
from scanner.sources.smb.messages import CLOSE, Purpose, Reply, Request
from scanner.sources.smb.servers import Servers
from scanner.sources.smb.url_spelling import parts_of, server_of

MOST_LINKS, MOST_LOSSES = 8, 2  # on the way to one answer
PIPES = "IPC$"


class Tree(NamedTuple):
    """A share that has been connected to."""

    connection: Connection
    id: int
    is_dfs: bool


class Handle(NamedTuple):
    """A folder or pipe that stays open. It ends with its connection."""

    tree: Tree
    id: bytes

    def send(self, request: Request) -> Exchange:
        return self.tree.connection.send([request], self.tree.id)

    def ask(self, request: Request) -> Reply:
        return self.send(request).wait()[0]

    def close(self) -> None:
        with suppress(OSError):
            self.send(messages.close(self.id))


class Pipe:
    """A named pipe, which carries remote procedure calls."""

    def __init__(self, handle: Handle) -> None:
        self._handle, self.close = handle, handle.close

    def transact(self, request: bytes) -> bytes:
        """Write, and give the first bytes of the answer."""
        asked = messages.control(CtlCode.FSCTL_PIPE_TRANSCEIVE, request, self._handle.id)
        return self._handle.ask(asked).data(messages.IOCTL_LAYOUT)

    def read(self) -> bytes:
        reply = self._handle.ask(messages.read(0, messages.CREDIT_BYTES, self._handle.id))
        return reply.data(messages.READ_LAYOUT)

    def write(self, data: bytes) -> None:
        self._handle.ask(messages.write(data, self._handle.id)).checked()


class Client:
    """Each process has its own client. Its calls all end in time, and fail with an `OSError`."""

    def __init__(self, servers: Servers, dfs_hosts: Sequence[str]) -> None:
        self.servers, self._dfs_hosts = servers, dfs_hosts
        self._trees: dict[tuple[str, str], Tree] = {}  # by server and share
        self._links: dict[str, tuple[str, float]] = {}  # each one's target, and when that expires

    def begin(self, url: str, purpose: Purpose, *requests: Request) -> "Call":
        """Send a compound that opens a file and makes these requests. Do not wait for it."""
        return Call(self, url, purpose, requests)

    def open(self, url: str, purpose: Purpose) -> Handle:
        call = self.begin(url, purpose)
        return call.handle(call.replies()[0])

    def pipe(self, url: str, name: str) -> Pipe:
        return Pipe(self.open(f"{server_of(url)}/{PIPES}/{name}", messages.FOR_PIPE))

    def descriptors(self, urls: Sequence[str]) -> list[bytes | OSError]:
        """Give the security descriptor of each file or folder, or why it cannot be had."""
        return [call.data_or_error() for call in list(map(self.begin_descriptor, urls))]

    def begin_descriptor(self, url: str) -> "Call":
        return self.begin(url, messages.FOR_DESCRIPTOR, messages.QUERY_DESCRIPTOR, CLOSE)

    def is_known(self, url: str) -> bool:
        """Tell whether the URL's server has let us in during this run."""
        return server_of(url) in self.servers.logins.accepted

    def most_bytes(self, url: str) -> int:
        """Give the most bytes that one request about this URL may ask for."""
        self.servers.refuse_if_stalled(url)
        return self.servers.connection(server_of(self.target(url))).most_bytes

    def target(self, url: str) -> str:
        """Give the URL at which a file really is, by the DFS links that have been met."""
        for _ in range(MOST_LINKS if self._links else 0):
            if not (link := next(filter(self._is_link, [url, *parents(url)]), None)):
                break
            url = self._links[link][0] + url.removeprefix(link)
        return url

    def tree(self, server: str, share: str) -> Tree:
        if (tree := self._trees.get((server, share))) and tree.connection.is_open:
            return tree
        connection = self.servers.connection(server)
        try:
            tree = Tree(connection, *connection.connect_tree(share))
        except OSError as error:
            if error.errno == errno.ENODEV:  # which is how a domain answers for its DFS roots
                raise _ElsewhereError(*error.args) from None
            raise
        self._trees[server, share] = tree
        return tree

    def follow_link(self, url: str, otherwise: OSError) -> None:
        """Learn the link that a URL is behind, and choose the first target that can be reached."""
        server, logins = server_of(url), self.servers.logins
        pipes = self.tree(server, PIPES)
        [reply] = pipes.connection.send([dfs.ask_referral(url)], pipes.id).wait()
        if reply.status:
            raise otherwise
        referral = dfs.referral_in(reply, url)
        for target in dfs.allowed_targets(referral, logins.named, self._dfs_hosts):
            logins.lend(server, server_of(target))
            try:
                self.servers.connection(server_of(target))
            except OSError as error:
                otherwise = error
            else:
                self._links[referral.link] = target, referral.expires
                return
        raise otherwise

    def forget_links_to(self, server: str) -> None:
        """A link may have other targets than this server, which cannot be reached."""
        self._links = {at: link for at, link in self._links.items() if server_of(link[0]) != server}

    def _is_link(self, url: str) -> bool:
        return url in self._links and time.monotonic() < self._links[url][1]


class _ElsewhereError(OSError):
    """The server does not have this share or path, but may refer us to one that does."""


class Call:
    """A compound on its way. It changes nothing, so it is sent again if it was lost or misled."""

    def __init__(
        self, client: Client, url: str, purpose: Purpose, requests: Sequence[Request]
    ) -> None:
        self._client, self.url, self._purpose, self._requests = client, url, purpose, requests
        self._send()

    def replies(self) -> list[Reply]:
        """Wait for the replies, the first of which is to the opening. Raise if that has failed."""
        links = losses = 0
        while True:
            try:
                return self._wait()
            except LostError:
                if (losses := losses + 1) > MOST_LOSSES:
                    raise
            except _ElsewhereError as error:
                if (links := links + 1) > MOST_LINKS:
                    raise OSError(errno.EMLINK, "its DFS links lead round in a circle") from None
                if self._client.target(self.url) == self._target:  # or another call has learnt it
                    share = "/".join(parts_of(self._target)[:2])
                    is_share = error.errno == errno.ENODEV
                    self._client.follow_link(share if is_share else self._target, error)
            self._send()

    def data_or_error(self) -> bytes | OSError:
        """Give what the first request after the opening has fetched."""
        try:
            return self.replies()[1].data()
        except OSError as error:
            return error

    def handle(self, opened: Reply) -> Handle:
        return Handle(self._tree, opened.fields("<64x16s")[0])

    def _send(self) -> None:
        client = self._client
        self._target = client.target(self.url)
        server, share, path = parts_of(self._target)
        self._sent: Exchange | OSError
        try:
            client.servers.refuse_if_stalled(self.url)
            tree = self._tree = client.tree(server, share)
            name = dfs.dfs_path(self._target) if tree.is_dfs else path.replace("/", "\\")
            requests = messages.create(name, self._purpose), *self._requests
            self._sent = tree.connection.send(requests, tree.id)
        except OSError as error:
            self._sent = error
            if isinstance(error, ConnectionError | TimeoutError):
                client.forget_links_to(server)

    def _wait(self) -> list[Reply]:
        if isinstance(self._sent, OSError):
            raise copy(self._sent)
        try:
            opened, *others = replies = self._sent.wait()
        except TimeoutError as error:
            self._client.servers.note_stall(self.url)
            self._sent = error
            raise
        if opened.status == NtStatus.STATUS_PATH_NOT_COVERED:
            raise _ElsewhereError(errno.EIO, "the server does not tell where this DFS link leads")
        opened.checked()
        if others and others[-1].status and self._requests[-1].COMMAND == CLOSE.COMMAND:
            self.handle(opened).close()  # some servers fail all that follows a failed request
        return replies
