"""Which format a ZIP or OLE container holds, told by the names inside it."""

import re
from typing import IO

from extractors.identity.known import DECLARED_TYPES, OLE_LANDMARKS, ZIP_LANDMARKS

_IWORK_LANDMARK = re.compile(
    r"([^/]+/|)(?:Index/Document\.iwa|Metadata/DocumentIdentifier|buildVersionHistory\.plist)"
)
_XPS_SEQUENCE = re.compile(r"[^/]*\.fdseq(/\[0\][.a-z]*piece)?", re.IGNORECASE)
_OOXML_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}
_OOXML_LANDMARKS = frozenset({"[Content_Types].xml", "_rels/.rels"})
_MAX_DECLARED_TYPE_BYTES = 100
# Rights protection leaves a readable document that only says so, beside the real content.
_ENCRYPTED_STREAMS = ("EncryptedPackage", "\tDRMContent")


def zip_format(file: IO[bytes]) -> str:
    from zipfile import ZipFile

    from extractors.archives.zip_entries import open_entry

    with ZipFile(file) as archive:
        names = {name.replace("\\", "/") for name in archive.namelist()}
        if "mimetype" in names:
            with open_entry(archive, archive.getinfo("mimetype")) as entry:
                declared = entry.read(_MAX_DECLARED_TYPE_BYTES)
            for media_type, format in DECLARED_TYPES.items():
                if declared.startswith(media_type):
                    return format
    for landmark, format in ZIP_LANDMARKS.items():
        if landmark in names:
            return format
    if _is_iwork(names):
        return "iwork"
    if any(map(_XPS_SEQUENCE.fullmatch, names)):
        return "xps"
    if names & _OOXML_LANDMARKS:
        folders = {name.partition("/")[0] for name in names}
        for folder, format in _OOXML_FOLDERS.items():
            if folder in folders:
                return format
    return "zip"


def _is_iwork(names: set[str]) -> bool:
    """A document that was saved as a folder is zipped with that folder, and with nothing else."""
    landmark = next(filter(None, map(_IWORK_LANDMARK.fullmatch, names)), None)
    return bool(landmark and all(name.startswith((landmark[1], "__MACOSX/")) for name in names))


def ole_format(file: IO[bytes]) -> tuple[str, bool]:
    """Give the format, and whether its content is encrypted."""
    from olefile import OleFileIO

    with OleFileIO(file) as container:
        found = (format for stream, format in OLE_LANDMARKS.items() if container.exists(stream))
        return next(found, "ole"), any(map(container.exists, _ENCRYPTED_STREAMS))
