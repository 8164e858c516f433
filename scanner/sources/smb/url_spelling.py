"""Gives one spelling to the many URLs and UNC paths that name the same file on a server."""

import re
from urllib.parse import urlsplit

from scanner.errors import UsageError
from scanner.settings import StrPath
from scanner.sources.urls import split_url

PORT, HIGHEST_PORT = 445, 65_535


def tidy_url(given: StrPath) -> tuple[str, str | None]:
    r"""Give a URL with its host and share in lower case, and the user that it named.

    >>> tidy_url(r"SMB://CORP;anna@Files:445/HR\Pay/./old/../2024/")
    ('smb://files/hr/Pay/2024', 'CORP\\anna')
    """
    _, user, host, path = split_url(given)
    host, *given_steps = re.split(r"[/\\]", f"{host}/{path}")
    if (port := re.search(r":(\d+)$", host)) and not 0 < int(port[1]) <= HIGHEST_PORT:
        raise UsageError(f"a port is a number from 1 to {HIGHEST_PORT}, and not {port[1]}")
    steps: list[str] = []
    for step in given_steps:
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(step if steps else lower_case(step))
    server = f"smb://{host.lower().removesuffix(f':{PORT}')}"
    return "/".join([server, *steps]), user and user.replace(";", "\\")


def lower_case(name: str) -> str:
    """Change only the letters that a server would change back.

    >>> lower_case("İK-Dosyası")
    'İk-dosyası'
    """
    return "".join(each.lower() if each.lower().upper() == each else each for each in name)


def parts_of(url: str) -> tuple[str, str, str]:
    """Give the server, share and path of a tidy URL.

    >>> parts_of("smb://files/hr/pay/a.txt"), parts_of("smb://files")
    (('smb://files', 'hr', 'pay/a.txt'), ('smb://files', '', ''))
    """
    _, _, host, share, path, *_ = (*url.split("/", 4), "", "")
    return f"smb://{host}", share, path


def host_of(url: str) -> str:
    return urlsplit(server_of(url)).hostname or ""


def server_of(url: str) -> str:
    return parts_of(url)[0]
