"""Pages, Numbers and Keynote. Until 2013 their content was a member, which `iwork_xml` reads."""

import re
from collections.abc import Iterator

from extractors.archives.packages import Package
from extractors.blocks import WHOLE_FILE, Block, Gap
from extractors.failures import encrypted, guarded
from extractors.source import Piece, Source

# Bookkeeping, and thumbnails of the document, its slides and its pictures.
_TEXTLESS = re.compile(
    r"(?:.*/)?(?:Metadata/(?:\w+\.plist|DocumentIdentifier)|buildVersionHistory\.plist|PkgInfo"
    r"|preview(?:-\w+)?\.jpg|(?:QuickLook|thumbs)/[^/]+|\.DS_Store|\._[^/]+"
    r"|Data/(?:[sm]t(?:\d+(?:@2x)?|-[-0-9A-F]{36})|[^/]*-small|PresetImageFill\d)-\d+\.\w+)"
)
_LOCKED = (".iwph", ".iwpv2")


def read(source: Source) -> Iterator[Piece]:
    package = Package(source)
    names = sorted(name for name in package.unread if not _TEXTLESS.fullmatch(name))
    if any(name.endswith(_LOCKED) for name in names):
        raise encrypted()
    if archives := [name for name in names if name.endswith(".iwa")]:
        package.unread.difference_update(archives)
        yield from guarded(_read_archives(package, archives), WHOLE_FILE)
    yield from package.remaining_members(_TEXTLESS)


def _read_archives(package: Package, names: list[str]) -> Iterator[Block | Gap]:
    from extractors.iwork.document import read_document  # only this generation needs the extra

    yield from read_document(package, names)
