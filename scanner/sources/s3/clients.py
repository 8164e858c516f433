"""Finds the store and the keys for a bucket, and makes clients that use them."""

import re
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

import botocore.session
from botocore import UNSIGNED
from botocore.config import Config
from botocore.credentials import Credentials as AwsCredentials
from botocore.credentials import RefreshableCredentials

from scanner.settings import S3
from scanner.sources.credentials import Credentials

AWS_ENDPOINT = re.compile(r"https://s3[\w.-]*\.amazonaws\.com(\.cn)?")
METADATA_PROVIDERS = ("iam-role", "container-role")
THREADS = 16
CONNECT_SECONDS, READ_SECONDS = 5, 20


class Account:
    """An account has our own credentials or else those of AWS's tools, and may have none."""

    def __init__(self, settings: S3, credentials: Credentials | None) -> None:
        self._session = _new_session(settings)
        if credentials:
            self._session.set_credentials(credentials.user, credentials.password.get_secret_value())
        self._settings = settings
        self._keys: AwsCredentials | None = self._session.get_credentials()
        if self._keys:
            self._keys.get_frozen_credentials()  # so that an expired login is told now

    def __getstate__(self) -> tuple[S3, tuple[str | None, ...] | None]:
        """Leave out keys that expire: a copy finds those for itself, and so can renew them."""
        if not (keys := self._keys) or isinstance(keys, RefreshableCredentials):
            return self._settings, None
        return self._settings, (keys.access_key, keys.secret_key, keys.token)

    def __setstate__(self, state: tuple[S3, tuple[str, str, str | None] | None]) -> None:
        self._settings, keys = state
        if keys and self._settings.profile not in botocore.session.Session().available_profiles:
            self._settings = self._settings.model_copy(update={"profile": None})
        self._session = _new_session(self._settings)
        if keys:
            self._session.set_credentials(*keys)
        self._keys = self._session.get_credentials()

    @property
    def has_keys(self) -> bool:
        return self._keys is not None

    def client(self, signed: bool, timeout: float) -> Any:
        config = Config(
            connect_timeout=min(CONNECT_SECONDS, timeout),
            read_timeout=min(READ_SECONDS, timeout),
            retries={"total_max_attempts": 1},  # ours also cover an answer that breaks off
            max_pool_connections=THREADS + 1,
            response_checksum_validation="when_required",  # a range has no checksum
            signature_version="s3v4" if signed and self.has_keys else UNSIGNED,
        )
        endpoint, region = self._settings.endpoint, self._settings.region
        client = self._session.create_client("s3", region, endpoint_url=endpoint, config=config)
        # Keys must not go to another store from a machine whose environment lacks this one.
        endpoint = None if AWS_ENDPOINT.fullmatch(url := client.meta.endpoint_url) else url
        found = {"endpoint": self._settings.endpoint or endpoint, "region": client.meta.region_name}
        self._settings = self._settings.model_copy(update=found)
        return client


def _new_session(settings: S3) -> botocore.session.Session:
    session = botocore.session.Session(profile=settings.profile)
    if not settings.instance_role:
        session.set_config_variable("defaults_mode", "legacy")  # "auto" asks for the region there
        for provider in METADATA_PROVIDERS:
            session.get_component("credential_provider").remove(provider)
    session.get_component("response_parser_factory").set_parser_defaults(timestamp_parser=_time)
    return session


def _time(text: str) -> datetime:
    """Parse both of S3's forms. With the library's own parser, a listing takes twice as long."""
    return datetime.fromisoformat(text) if text[:1].isdigit() else parsedate_to_datetime(text)
