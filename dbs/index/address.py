"""Tells where an index is: in a file, or on a PostgreSQL server. No message here quotes a URL."""

import re
from pathlib import Path

# Stricter than libpq, which would take a part of a password with a bare @, / or ? for a host or a
# database, and name it in its errors.
URL = re.compile(
    r"""postgres(?:ql)?://
    (?: (?P<user> [^:@/?]* ) (?: :[^@/?]* )? @ )?
    (?P<hosts> (?: (?: \[[\w:.%]+\] | [\w.%-]*+ ) (?: :\d{1,5} )? (?: , | (?= [/?] | $ ) ) )+ )
    (?: (?P<database> /[^:@/?=]* ) (?: \?.* )? | \?[^@]* )?""",
    re.VERBOSE,
)
MALFORMED = (
    "must be a path, or a URL of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE"
    " with libpq's names, and with signs such as @ / ? & % in a password percent-encoded"
)
# Also what a path makes of a URL, and libpq's other syntax.
MEANT_AS_SERVER = re.compile(r"..:/|^\W*postgres(ql)?:|\bpassword\s*=", re.IGNORECASE | re.DOTALL)
# In other URLs than PostgreSQL's, a port may be followed by a file's name with an @ in it.
PASSWORDS = re.compile(
    r"(postgres[\w+]*:/+[^:@/\s]*:|\w\w:/+[^:/\s]*:(?!\d+/))\S*(?=@)|(password=)\S*", re.IGNORECASE
)


class Server:  # not a dataclass, whose fields a dump of the settings would show
    """A PostgreSQL database. As text it has neither password nor parameters.

    >>> Server("postgresql://audit:hunter2@db.example.org:5433/drive?sslpassword=hunter3")
    postgresql://audit@db.example.org:5433/drive
    """

    def __init__(self, url: str) -> None:
        if not (parts := url.isprintable() and URL.fullmatch(url)):
            raise ValueError(MALFORMED)
        user = f"{parts['user']}@" if parts["user"] else ""
        self._shown = f"postgresql://{user}{parts['hosts']}{parts['database'] or ''}"
        self.secret_url = url

    def __repr__(self) -> str:
        return self._shown

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Server) and other.secret_url == self.secret_url

    def __hash__(self) -> int:
        return hash(self.secret_url)


Address = Path | Server


def address_of(text: str) -> Address:
    """Take a text for a server's URL if it looks like one, and otherwise for a path.

    >>> address_of("audit.db").name, address_of("postgres:///drive")
    ('audit.db', postgresql:///drive)
    """
    return Server(text) if MEANT_AS_SERVER.search(text) else Path(text)


def without_passwords(message: str) -> str:
    """Mask the passwords in a message, which may quote a URL that was typed in the wrong place.

    >>> without_passwords("cannot scan postgresql:/audit:hunter2@db/drive?password=hunter3")
    'cannot scan postgresql:/audit:***@db/drive?password=***'
    """
    return PASSWORDS.sub(r"\1\2***", message)
