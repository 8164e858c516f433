"""How much of one file is read. Past a limit, the rest is a `too_large` gap."""

from dataclasses import dataclass

from extractors.blocks import Status
from extractors.failures import UnreadableError

MIB = 1 << 20

MAX_NESTING = 8
MAX_MEMBERS = 50_000
BYTES_PER_MEMBER = 1024  # a large store of mail may have more members, in this proportion
MAX_IN_MEMORY_BYTES = 512 * MIB  # a binary document, or a member that needs random access
MAX_MARKUP_BYTES = 128 * MIB  # a document, which parsing makes several times larger
MAX_MAIL_BYTES = 384 * MIB  # one that is held in memory, as in a mailbox
MAX_SHEET_CELLS = 30_000_000  # that are held in memory, or empty ones between the others
MAX_PIXELS = 120_000_000  # of one picture or page; an A3 scan at 600 dots an inch has 70 million
MAX_COLUMNS = 16_384
MAX_ROW_CHARACTERS = 16_000_000
MAX_VALUE_CHARACTERS = 64_000_000  # in JSON, XML or a vCard, where one may be a whole file
MAX_ENCODED_CHARACTERS = 128_000_000  # of one unbroken run of Base64 or the like, in any text

# Real documents shrink 5 to 50 times; a bomb about 1,000 times for each level of nesting.
MAX_UNPACKED_RATIO = 200
ALWAYS_UNPACKED_BYTES = 64 * MIB
MAX_UNPACKED_BYTES = 8192 * MIB


def too_large(what: str, limit: int) -> UnreadableError:
    """
    >>> too_large("members", 50_000).reason
    'more than 50,000 members'
    """
    return UnreadableError(Status.TOO_LARGE, f"more than {limit:,} {what}")


def too_many_bytes(limit: int) -> UnreadableError:
    return too_large("MiB", limit // MIB)


@dataclass(slots=True)
class Budget:
    """What a file and everything nested in it have unpacked so far."""

    file_size: int
    unpacked_bytes: int = 0
    members: int = 0

    def is_in_proportion(self, more: int) -> bool:
        return self.unpacked_bytes + more <= MAX_UNPACKED_RATIO * self.file_size

    def check_bytes(self, more: int) -> None:
        in_proportion = max(MAX_UNPACKED_RATIO * self.file_size, ALWAYS_UNPACKED_BYTES)
        limit = min(in_proportion, MAX_UNPACKED_BYTES)
        if self.unpacked_bytes + more > limit:
            raise too_large("MiB when unpacked", limit // MIB)

    def spend_bytes(self, size: int) -> None:
        self.check_bytes(size)
        self.unpacked_bytes += size

    def spend_member(self) -> None:
        limit = max(MAX_MEMBERS, self.file_size // BYTES_PER_MEMBER)
        if self.members >= limit:
            raise too_large("members", limit)
        self.members += 1
