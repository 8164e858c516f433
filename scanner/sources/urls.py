"""Takes apart the URLs that users give in place of paths. No message here quotes one."""

import os
import re
from typing import NamedTuple

from scanner.errors import UsageError
from scanner.settings import StrPath

# With one slash, it is what `pathlib.Path` has made of a URL. One letter is a Windows drive.
SCHEME = re.compile(r"([a-z][a-z\d+]+):(?://|[/\\](?![/\\]))", re.IGNORECASE)
# Windows opens a UNC path by itself.
UNC = re.compile(r"smb:\\\\" if os.name == "nt" else r"(?:smb:)?\\\\(?:\?\\UNC\\)?", re.IGNORECASE)
AUTHORITY = re.compile(r"(?:([^:]*)@)?((?:[^:@\[\]]+|\[[\w:.%]+\])(?::\d{1,5})?)")


class Url(NamedTuple):
    """A URL is taken letter for letter: `%`, `?` and `#` are parts of a name.

    >>> url = split_url("SMB://anna@files:445/hr/100% sure?.txt")
    >>> url.user, url.place, str(url)
    ('anna', 'smb://files:445', 'smb://files:445/hr/100% sure?.txt')
    """

    scheme: str
    user: str | None
    host: str  # with any port, or a bucket
    path: str  # without the first slash

    @property
    def place(self) -> str:
        return f"{self.scheme}://{self.host}"

    def __str__(self) -> str:
        return f"{self.place}/{self.path}" if self.path else self.place


def scheme_of(path: StrPath) -> str:
    """Give the scheme of a URL in lower case, and "" for a local path."""
    found = SCHEME.match(text := os.fspath(path))
    return found[1].lower() if found else "smb" if UNC.match(text) else ""


def split_url(url: StrPath) -> Url:
    """Take a URL apart, and refuse one that holds a password."""
    if unc := UNC.match(text := os.fspath(url)):
        url = "smb://" + text[unc.end() :].replace("\\", "/")
    scheme = scheme_of(url)
    rest = SCHEME.sub("", url if isinstance(url, str) else os.fspath(url).replace(os.sep, "/"), 1)
    authority, _, path = rest.partition("/")
    if parts := AUTHORITY.fullmatch(authority):
        return Url(scheme, parts[1] or None, parts[2], path)
    if ":" in authority and "@" in rest:
        raise UsageError(
            "a URL must not hold a password, which other users of this machine could see: "
            "leave it out to be asked, or put it in the credentials file"
        )
    raise UsageError(f"a URL must start with {scheme}://NAME or {scheme}://NAME:PORT")
