"""Formats that no reader takes, but that are likely to hold much personal data."""

import re
from typing import NamedTuple

from extractors.blocks import Gap, Status
from extractors.failures import NEEDS_PASSWORD

BACKUP = "a database backup"
DATABASE = "a database"
MAIL_STORE = "a mail store"
DISK_IMAGE = "a disk image"
SYSTEM_BACKUP = "a backup of a computer"
NOTEBOOK = "a notebook"
VAULT = "a password vault"
KEY_STORE = "a key store"
ENCRYPTED_DISK = "an encrypted disk image"
ENCRYPTED_FILE = "an encrypted file"

_ENCRYPTED_KINDS = (VAULT, KEY_STORE, ENCRYPTED_DISK, ENCRYPTED_FILE)


class UnreadFormat(NamedTuple):
    name: str
    kind: str
    signature: bytes  # a regular expression
    offset: int = 0

    @property
    def gap(self) -> Gap:
        """
        >>> UnreadFormat("vhdx", DISK_IMAGE, b"vhdxfile").gap.reason
        'a disk image that is not read: vhdx'
        """
        if self.kind in _ENCRYPTED_KINDS:
            return Gap(Status.ENCRYPTED, f"{self.kind}: {NEEDS_PASSWORD}")
        return Gap(Status.UNSUPPORTED, f"{self.kind} that is not read: {self.name}")


UNREAD_FORMATS = (
    UnreadFormat(
        "sql server backup", BACKUP, rb"MSSQLBAK.\0|TAPE.{3}\0.{0,999}S\0Q\0L\0 \0S\0e\0r\0"
    ),
    UnreadFormat("postgresql dump", BACKUP, rb"PGDMP\x01"),
    UnreadFormat("oracle export", BACKUP, rb"\x03..EXPORT:V\d\d"),
    UnreadFormat("oracle data pump", BACKUP, rb'[\0-\x08].{0,999}"\w+"\."SYS_EXPORT_[A-Z]+_\d'),
    UnreadFormat("mongodb dump", BACKUP, rb"\x6d\xe2\x99\x81"),
    UnreadFormat("redis dump", BACKUP, rb"REDIS00\d\d[\xfa-\xff]"),
    UnreadFormat("firebird backup", BACKUP, rb"\0\x02\x04[\x01-\x0f]\0\0\0\x04\x04\x01\0\0\0"),
    UnreadFormat("sql server data", DATABASE, rb"\x01\x0f\0\0[\0\x08][\0-\x03]\0{10}"),
    UnreadFormat("oracle data", DATABASE, rb"\0[\x82\xa2\xc2\xe2]\0\0.{24}(?:\}\|\{z|z\{\|\})"),
    UnreadFormat("mysql data", DATABASE, rb"\0{4}.{16}\0\x08.{8}(?P<id>.{4})(?P=id)", 4),
    UnreadFormat("mysql log", DATABASE, rb"\xfebin"),
    UnreadFormat(
        "firebird", DATABASE, rb"\x01\0(?:90|\0\0).{12}\0[\x04\x08\x10\x20\x40\x80][\x0a-\x0e]\x80"
    ),
    UnreadFormat("filemaker", DATABASE, rb"\0\x01\0\0\0\x02\0\x01\0\x05\0\x02\0\x02\xc0"),
    UnreadFormat("duckdb", DATABASE, rb"DUCK.\0{7}", 8),
    UnreadFormat("ese", DATABASE, rb"\xef\xcd\xab\x89.\x06\0\0", 4),  # Exchange, Active Directory
    UnreadFormat("lotus notes", MAIL_STORE, rb"\x1a\0\0[\x03\x04]\0\0"),
    UnreadFormat("outlook express", MAIL_STORE, rb"\xcf\xad\x12\xfe|JMF[69]\x03\0"),
    UnreadFormat("vhdx", DISK_IMAGE, rb"vhdxfile.\0"),
    UnreadFormat("vhd", DISK_IMAGE, rb"conectix\0"),
    UnreadFormat("vmdk", DISK_IMAGE, rb"(?:KDMV|COWD)[\x01-\x03]\0"),
    UnreadFormat("qcow", DISK_IMAGE, rb"QFI\xfb"),
    UnreadFormat("vdi", DISK_IMAGE, rb"\x7f\x10\xda\xbe", 64),
    UnreadFormat("wim", DISK_IMAGE, rb"MSWIM\0\0\0"),
    UnreadFormat("encase", DISK_IMAGE, rb"[EL]VF\t\r\n\xff\0|EVF2\r\n\x81"),
    UnreadFormat("iso", DISK_IMAGE, rb"(?:CD001|BEA01)\x01", 32_769),
    UnreadFormat("bitlocker", ENCRYPTED_DISK, rb"\xeb.\x90-FVE-FS-"),
    UnreadFormat("luks", ENCRYPTED_DISK, rb"LUKS\xba\xbe"),
    UnreadFormat("dmg", ENCRYPTED_DISK, rb"encrcdsa\0"),
    UnreadFormat("raw disk", DISK_IMAGE, rb"EFI PART\0\0\x01\0", 512),
    UnreadFormat("raw disk", DISK_IMAGE, rb"\xeb.\x90(?:NTFS |EXFAT|.{51}FAT1|.{79}FAT32)"),
    UnreadFormat("windows backup", SYSTEM_BACKUP, rb"TAPE.{3}\0.\0"),
    UnreadFormat("acronis", SYSTEM_BACKUP, rb"\xb4\x6e\x68\x44|\xce\x24\xb9\xa2"),
    UnreadFormat("android backup", SYSTEM_BACKUP, rb"ANDROID BACKUP\n\d"),
    UnreadFormat("onenote package", NOTEBOOK, rb"MSCF\0{4}.{0,999}\.one(?:toc2)?\0"),
    UnreadFormat("keepass", VAULT, rb"\x03\xd9\xa2\x9a[\x65-\x67]\xfb\x4b\xb5"),
    UnreadFormat("password safe", VAULT, rb"PWS3(?=.{0,147}[\0-\x08])"),
    UnreadFormat("1password", VAULT, rb"OPCLDAT|opdata01.{7}\0"),
    UnreadFormat("keychain", VAULT, rb"kych\0"),
    UnreadFormat("gnome keyring", VAULT, rb"GnomeKeyring\n\r\0"),
    UnreadFormat("kwallet", VAULT, rb"KWALLET\n\r\0"),
    UnreadFormat("ansible vault", VAULT, rb"\$ANSIBLE_VAULT;"),
    UnreadFormat("java key store", KEY_STORE, rb"(?:\xfe\xed\xfe\xed|\xce{4})\0\0\0[\x01\x02]"),
    UnreadFormat(
        "pkcs12", KEY_STORE, rb"0(?:\x82..|\x80)\x02\x01\x030(?:\x82..|\x80)\x06\t\*\x86H"
    ),
    # Microsoft's rights protection, which also names its files .ptxt and .pjpg.
    UnreadFormat("pfile", ENCRYPTED_FILE, rb"\.pfile"),
    UnreadFormat("rpmsg", ENCRYPTED_FILE, rb"\x76\xe8\x04\x60\xc4\x11\xe3\x86"),
    UnreadFormat("openssl", ENCRYPTED_FILE, rb"Salted__"),
    UnreadFormat("age", ENCRYPTED_FILE, rb"age-encryption\.org/|-{5}BEGIN AGE ENCRYPTED FILE-"),
)
UNREAD_GAPS = {format.name: format.gap for format in UNREAD_FORMATS}

# Where such a file is not read in full, more is missed than with any other.
DATA_STORES = frozenset(
    {"1pux", "access", "dbf", "mbox", "onenote", "parquet", "pst", "sas", "spss", "sqlite", "stata"}
    | {format.name for format in UNREAD_FORMATS if format.kind != ENCRYPTED_FILE}
)

_SIGNATURES = re.compile(
    b"|".join(
        b"(?P<f%d>.{%d}(?:%s))" % (number, format.offset, format.signature)
        for number, format in enumerate(UNREAD_FORMATS)
    ),
    re.DOTALL,
)


def unread_format(head: bytes) -> UnreadFormat | None:
    """Give the first of the formats whose signature the file has."""
    found = _SIGNATURES.match(head)
    return UNREAD_FORMATS[int(str(found.lastgroup)[1:])] if found else None
