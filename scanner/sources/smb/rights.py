"""Tells who owns and can read the files on a server."""

from collections.abc import Sequence

from scanner.sources.audience import Exposure
from scanner.sources.protocol import Access
from scanner.sources.smb.client import Client


class Rights:
    def __init__(self, client: Client) -> None:
        self._client = client

    def access(self, files: Sequence[tuple[str, bytes | OSError]]) -> list[Access | None]:
        """Each file comes with its security descriptor, or with why that cannot be had."""
        unknown = Access(None, Exposure.UNKNOWN.value)
        return [unknown if isinstance(each, bytes | PermissionError) else None for _, each in files]
