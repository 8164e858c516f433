"""A throw-away S3 server, SeaweedFS, which listens only on loopback and sends no telemetry."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from scanner import Settings
from scanner.sources.paths import parents
from scanner.sources.routing import Router
from tests.scanner.watch.daemons import until

ADMIN, AUDITOR, SECRET = "admin", "auditor", "hunter2/made+up"
BUCKET = "drive"
ACTIONS = {ADMIN: ["Admin", "Read", "List", "Write"], AUDITOR: ["Read", "List"]}
PORTS = [
    f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
]
OPTIONS = """-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -filer -s3
-s3.port.iceberg=0 -s3.config=identities.json -filer.localSocket=filer.sock -s3.localSocket=s3.sock
-master.volumeSizeLimitMB=1000 -volume.minFreeSpace=0
-master.raftHashicorp -master.electionTimeout=100ms -master.heartbeatInterval=50ms"""


def find_weed():
    """.ci/run installs it beside the tests' Python."""
    return shutil.which("weed", path=f"{sys.prefix}/seaweedfs/bin{os.pathsep}{os.environ['PATH']}")


def dummy_environment(patch, endpoint, folder):
    """Keep every S3 client of a test away from real accounts, hosts and metadata."""
    for name in list(os.environ):
        if name.upper().startswith(("AWS_", "DRIVESIFT_S3")) or name.upper().endswith("_PROXY"):
            patch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        patch.setenv(name, str(folder / name.lower()))
    patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    patch.setenv("AWS_ENDPOINT_URL", endpoint)
    patch.setenv("AWS_ACCESS_KEY_ID", ADMIN)
    patch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)


class Seaweed:
    def __init__(self, folder):
        self._folder, self.numbers = folder, count()
        with ExitStack() as held:
            free = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in PORTS]
            self._ports = {
                name: each.getsockname()[1] for name, each in zip(PORTS, free, strict=True)
            }
        self.endpoint = f"http://127.0.0.1:{self._ports['s3.port']}"
        identities = [
            {
                "name": name,
                "credentials": [{"accessKey": name, "secretKey": SECRET}],
                "actions": may,
            }
            for name, may in ACTIONS.items()
        ]
        (folder / "identities.json").write_text(json.dumps({"identities": identities}))
        self.client = botocore.session.Session().create_client(
            "s3",
            "us-east-1",
            endpoint_url=self.endpoint,
            aws_access_key_id=ADMIN,
            aws_secret_access_key=SECRET,
            config=Config(retries={"total_max_attempts": 1}, proxies={}, defaults_mode="legacy"),
        )

    def start(self):
        ports = [f"-{name}={port}" for name, port in self._ports.items()]
        with (self._folder / "log").open("a") as log:
            line = [find_weed(), "-logdir=.", "server", *OPTIONS.split(), *ports]
            self._process = subprocess.Popen(line, cwd=self._folder, stdout=log, stderr=log)
        until(self._is_ready)

    def kill(self):
        self._process.kill()
        self._process.wait()
        for name, port in self._ports.items():  # it has no option for the place of these
            Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{port}.sock").unlink(
                missing_ok=True
            )

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        with suppress(BotoCoreError, ClientError):
            return bool(
                self.client.list_buckets()["Buckets"] or self.client.create_bucket(Bucket=BUCKET)
            )
        return False


class S3Share:
    """Changes a bucket, in which all is public that has not been restricted."""

    has_events, restricted = False, "unknown"

    def __init__(self, server):
        self.client, self.prefix, self._private = server.client, f"{next(server.numbers)}", []
        self.root, self.source = f"s3://{BUCKET}/{self.prefix}", Router(Settings())
        self.restrict("nothing")

    def path(self, name):
        return f"{self.root}/{name}"

    def write(self, name, text, **headers):
        for folder in parents(self.path(name))[:-1]:  # as consoles mark them
            self.client.put_object(Bucket=BUCKET, Key=f"{folder.split('/', 3)[3]}/")
        self.client.put_object(Bucket=BUCKET, Key=f"{self.prefix}/{name}", Body=text, **headers)

    def restrict(self, name):
        self._private.append(f"arn:aws:s3:::{BUCKET}/{self.prefix}/{name}")
        self.publish("*")

    def publish(self, pattern):
        everyone = {"Principal": "*", "Action": "s3:GetObject"}
        allow = {"Effect": "Allow", "Resource": f"arn:aws:s3:::{BUCKET}/{self.prefix}/{pattern}"}
        strangers = {"StringNotEquals": {"aws:username": list(ACTIONS)}}
        deny = {"Effect": "Deny", "Resource": self._private, "Condition": strangers}
        policy = {"Version": "2012-10-17", "Statement": [everyone | allow, everyone | deny]}
        self.client.put_bucket_policy(Bucket=BUCKET, Policy=json.dumps(policy))

    def move(self, name, to):
        self.write(
            to, self.client.get_object(Bucket=BUCKET, Key=f"{self.prefix}/{name}")["Body"].read()
        )
        self.delete(name)

    def delete(self, name):
        self.client.delete_object(Bucket=BUCKET, Key=f"{self.prefix}/{name}")
