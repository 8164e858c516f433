"""A throw-away Samba with Windows ACLs, which listens only on loopback.

It needs no root and makes no account: as in Samba's own tests, two preloaded libraries give it
users of its own and let it believe that it can become them.
"""

import os
import shutil
import socket
import struct
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path, PosixPath
from secrets import token_hex
from tempfile import TemporaryDirectory

import psutil
import pytest
import smbclient
from smbprotocol.open import SMB2SetInfoRequest

from scanner.sources.routing import Router

HOST, NAME, PASSWORD = "127.0.0.1", "FILES", "hunter2-p@ss/w%rd"
DOMAIN, EVERYONE = "S-1-5-21-1-2-3", "S-1-1-0"
USERS = ["admin", "auditor", "anna", "boris", "clara", "david"]  # only the first has privileges
GROUPS = {"staff": USERS[1:], "hr": ["anna", "boris"], "it": ["clara"]}
LOCAL_GROUPS = {"payroll": ["hr", "david"]}  # these can hold other groups
IDS = {name: 3000 + number for number, name in enumerate([*USERS, *GROUPS, *LOCAL_GROUPS])}
SIDS = {name: f"{DOMAIN}-{number}" for name, number in IDS.items()} | {"everyone": EVERYONE}

ALLOW, DENY = 0, 1
READ, FULL = 0x0012_00A9, 0x001F_01FF
INHERITED_BY_ALL = 3

PROGRAMS = f"{os.getenv('PATH')}:/usr/sbin"
FOLDERS = ["private dir", "lock dir", "state directory", "cache directory", "pid directory"]
SETTINGS = f"""
[global]
server role = standalone server
netbios name = {NAME}
interfaces = {HOST}
bind interfaces only = yes
disable netbios = yes
load printers = no
disable spoolss = yes
multicast dns register = no
server multi channel support = no
read only = no
# Or setting an owner would need root.
inherit owner = unix only
vfs objects = acl_xattr
acl_xattr:security_acl_name = user.NTACL
acl_xattr:ignore system acls = yes
acl_xattr:default acl style = everyone
"""


@contextmanager
def running_samba(shares, settings=""):
    """Run a server. `shares` has each share's own settings, by its name."""
    if not shutil.which("smbd", path=PROGRAMS):
        (pytest.fail if os.getenv("NEEDS_SAMBA") else pytest.skip)("needs Samba")
    # Not pytest's folder, which is too deep for a socket.
    with TemporaryDirectory(dir="/tmp") as folder:
        server = Samba(Path(folder), shares, settings)
        try:
            server.start()
            yield server
        finally:
            server.kill()


class Samba:
    """Its methods take paths that start with a share's name, such as "data/hr/pay.txt"."""

    def __init__(self, folder, shares, settings):
        self.folder, self.disk, self.port = folder, folder / "shares", free_port()
        self._shares, self._process, self._connections = shares, None, {}
        self._environment = os.environ | {
            "PATH": PROGRAMS,
            "LD_PRELOAD": "libuid_wrapper.so libnss_wrapper.so",
            "UID_WRAPPER": "1",
            "UID_WRAPPER_ROOT": "1",
            "NSS_WRAPPER_PASSWD": str(folder / "passwd"),
            "NSS_WRAPPER_GROUP": str(folder / "group"),
            "SMB_CONF_PATH": str(folder / "smb.conf"),
        }
        self._write_settings(shares, settings)
        self._add_accounts()

    def url(self, path=""):
        return f"smb://{HOST}:{self.port}/{path}".rstrip("/")

    def start(self):
        line = ["smbd", "--foreground", "--no-process-group", "--configfile"]
        self._process = subprocess.Popen(
            [*line, self.folder / "smb.conf", "--log-basename", self.folder],
            env=self._environment,
            stdin=subprocess.PIPE,  # it ends when this closes, and so with the tests
            start_new_session=True,
        )
        while self._process.poll() is None:
            with suppress(ConnectionError), socket.create_connection((HOST, self.port)):
                return
            time.sleep(0.02)
        pytest.fail((self.folder / "log.smbd").read_text("utf-8"))

    def processes(self):
        """Give the server's processes, with those that answer RPC, which are not its children."""
        first = [self._process.pid] if self._process else []
        first += (int(file.read_text()) for file in self.folder.glob("samba-dcerpcd.pid"))
        found = []
        for pid in first:
            with suppress(psutil.NoSuchProcess):
                found += [process := psutil.Process(pid), *process.children(recursive=True)]
        return found

    def kill(self):
        """End it as a power cut would. It can be started again."""
        smbclient.reset_connection_cache(False, self._connections)
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        if self._process:
            self._process.communicate()
        for file in self.folder.glob("*.pid"):
            file.unlink()
        self._process, self._connections = None, {}

    def freeze(self):
        for process in self.processes():
            process.suspend()

    def restart_with(self, settings):
        self.kill()
        self._write_settings(self._shares, settings)
        self.start()

    def set_password(self, user, password):
        self.run("smbpasswd", "-c", self.folder / "smb.conf", "-s", user, stdin=f"{password}\n" * 2)

    def run(self, *line, stdin=""):
        """Run one of Samba's tools, such as `net`, `pdbedit` or `sharesec`, on this server."""
        ran = subprocess.run(
            line, env=self._environment, input=stdin, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def call(self, function, *paths, user="admin", **options):
        """Call a function of `smbclient`, such as `mkdir`, `rename` or `open_file`, as a user."""
        names = (rf"\\{HOST}\{path}".replace("/", "\\") for path in paths)
        login = {"username": user, "password": PASSWORD, "auth_protocol": "ntlm", "port": self.port}
        cache = self._connections
        return function(*names, **login, **options, connection_cache=cache)

    def write(self, path, text, user="admin"):
        if not (self.disk / (folder := path.rpartition("/")[0])).is_dir():
            self.call(smbclient.makedirs, folder, user=user, exist_ok=True)
        with self.call(smbclient.open_file, path, user=user, mode="wb", share_access="rwd") as file:
            file.write(text.encode() if isinstance(text, str) else text)

    def set_acl(self, path, entries, owner="admin"):
        """Set an ACL that inherits nothing. An entry is (ALLOW or DENY, name, mask[, flags])."""
        request = SMB2SetInfoRequest()
        request["info_type"], request["additional_information"] = 3, 5  # the owner and the ACL
        request["buffer"] = descriptor(owner, entries)
        kind = "dir" if (self.disk / path).is_dir() else "file"
        options = {"mode": "rb", "buffering": 0, "share_access": "rwd", "file_type": kind}
        with self.call(smbclient.open_file, path, desired_access=0xC_0000, **options) as file:
            request["file_id"], tree = file.fd.file_id, file.fd.tree_connect
            connection, session = file.fd.connection, tree.session.session_id
            connection.receive(connection.send(request, session, tree.tree_connect_id))

    def _write_settings(self, shares, settings):
        lines = [SETTINGS, *(f"{name} = {self.folder}" for name in FOLDERS)]
        lines += [f"ncalrpc dir = {self.folder}/rpc", f"log file = {self.folder}/log"]
        lines += [f"smb ports = {self.port}", settings]
        for name, own in shares.items():
            (self.disk / name).mkdir(parents=True, exist_ok=True)
            lines += [f"[{name}]", f"path = {self.disk / name}", own]
        (self.folder / "smb.conf").write_text("\n".join(lines), "utf-8")

    def _add_accounts(self):
        ids = {name: IDS[name] for name in USERS} | {"admin": 0, "nobody": 65534}
        (self.folder / "passwd").write_text(
            "".join(f"{name}:x:{id_}:{id_}::/:/bin/false\n" for name, id_ in ids.items())
        )
        members = {name: [] for name in [*ids, *LOCAL_GROUPS]} | GROUPS
        (self.folder / "group").write_text(
            "".join(f"{at}:x:{(IDS | ids)[at]}:{','.join(of)}\n" for at, of in members.items())
        )
        self.run("net", "setlocalsid", DOMAIN)
        for name in USERS:
            line = "pdbedit", "--create", "--password-from-stdin", name, "-U", SIDS[name]
            self.run(*line, stdin=f"{PASSWORD}\n{PASSWORD}\n")
        for kind, groups in {"domain": GROUPS, "local": LOCAL_GROUPS}.items():
            for name in groups:
                mapping = f"sid={SIDS[name]}", f"unixgroup={name}", f"type={kind}"
                self.run("net", "groupmap", "add", *mapping)
        for name, held in LOCAL_GROUPS.items():
            for member in held:
                self.run("net", "groupmap", "addmem", SIDS[name], SIDS[member])


class SmbShare:
    """Changes the files in a folder of its own, as the people who use a share do."""

    why_polled = "Samba announces only some changes"

    def __init__(self, samba, settings):
        self.samba, self.folder = samba, f"data/{token_hex(4)}"
        self.root, self.disk = samba.url(self.folder), samba.disk / self.folder
        self.source = Router(settings)
        samba.call(smbclient.mkdir, self.folder)
        self.source.resolve(self.root, strict=True)

    def path(self, name):
        return f"{self.root}/{name}"

    def write(self, name, text):
        self.samba.write(f"{self.folder}/{name}", text)

    def restrict(self, name):
        self.samba.set_acl(f"{self.folder}/{name}", [(ALLOW, "auditor", FULL)], owner="auditor")

    def move(self, name, to):
        self.samba.call(smbclient.replace, f"{self.folder}/{name}", f"{self.folder}/{to}")

    def delete(self, name):
        self.samba.call(smbclient.remove, f"{self.folder}/{name}")


def through_smb(share):
    """Give the share's folder on the disk as a path whose changes are made by a client."""

    def call(function, *paths, **options):
        names = (path.relative_to(share.samba.disk) for path in paths)
        return share.samba.call(function, *names, **options)

    class ClientPath(PosixPath):
        def open(self, mode, encoding=None, **_):
            encoding = None if "b" in mode else "utf-8"
            return call(smbclient.open_file, self, mode=mode, encoding=encoding, share_access="rwd")

        def rename(self, target):
            if self != target:
                call(smbclient.replace, self, target)

        def unlink(self):
            call(smbclient.remove, self)

        replace = rename

    return ClientPath(share.disk)


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def descriptor(owner, entries):
    def sid(name):
        _, _, authority, *rest = SIDS.get(name, name).split("-")
        return struct.pack(f"<BB5xB{len(rest)}I", 1, len(rest), int(authority), *map(int, rest))

    def entry(kind, name, mask, flags=0):
        return struct.pack("<BBHI", kind, flags, 8 + len(sid(name)), mask) + sid(name)

    packed = b"".join(entry(*each) for each in entries)
    acl = struct.pack("<BxHHxx", 2, 8 + len(packed), len(entries)) + packed
    return struct.pack("<BxHIIII", 1, 0x9004, 20, 0, 0, 20 + len(sid(owner))) + sid(owner) + acl
