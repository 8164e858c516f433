"""Opens a bucket for the first time, and stops at once if the store does not take the keys."""

import errno
import re
from collections.abc import Callable

from botocore.exceptions import BotoCoreError, ClientError

from scanner.errors import UsageError
from scanner.settings import Settings
from scanner.sources.credentials import Credentials, ask_credentials, stored_credentials
from scanner.sources.s3.bucket import Bucket, RefusedError
from scanner.sources.s3.clients import Account
from scanner.sources.urls import Url

BUCKET_NAME = re.compile(r"[\w.-]{1,255}", re.ASCII)
PROMPTS = ("Access key ID", "Secret access key")
WRONG = {
    "InvalidAccessKeyId": "does not know the access key ID",
    "SignatureDoesNotMatch": "does not take the secret access key",
    "InvalidToken": "does not take the session token",
    "ExpiredToken": "says that the session token has expired",
    "RequestTimeTooSkewed": "says that this machine's clock is wrong",
    "AuthorizationHeaderMalformed": "does not take the region or the access key ID",
}


def check_url(url: Url) -> None:
    if url.user or not BUCKET_NAME.fullmatch(url.host):
        raise UsageError(
            "the URL must be s3://BUCKET/PREFIX; a store's own address goes in AWS_ENDPOINT_URL"
        )


def log_in(url: Url, settings: Settings, connect: Callable[[Account], Bucket]) -> Bucket:
    """Use the keys that are stored. With none, try as a stranger, and then ask for some."""

    def attempt(credentials: Credentials | None) -> tuple[Bucket, bool]:
        try:
            bucket = connect(Account(settings.s3, credentials))
        except (BotoCoreError, ClientError, ValueError) as error:
            raise UsageError(f"cannot log in to {url.place}: {_cause(error)}") from None
        return bucket, _is_denied(bucket, url)

    bucket, is_denied = attempt(stored_credentials(url.place, settings.credentials))
    if bucket.account.has_keys or not is_denied:
        return bucket
    bucket.close()
    if credentials := ask_credentials(url.place, prompts=PROMPTS):
        return attempt(credentials)[0]
    raise UsageError(
        f"{url.place} needs keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, "
        "or instance_role = true under [s3] in the settings"
    )


def _is_denied(bucket: Bucket, url: Url) -> bool:
    try:
        bucket.ask("list_objects_v2", once=True, Prefix=url.path, MaxKeys=1)
    except RefusedError as error:
        if error.code in WRONG:
            bucket.close()
            problem = f"{bucket.host} {WRONG[error.code]}"
            raise UsageError(f"cannot log in to {url.place}: {problem}") from None
        return error.errno == errno.EACCES and not _is_public_object(bucket, url)
    except OSError:  # the next request tells of it, as an error or an outage
        pass
    return False


def _is_public_object(bucket: Bucket, url: Url) -> bool:
    try:
        return not bucket.account.has_keys and bool(bucket.ask("head_object", Key=url.path))
    except OSError:
        return False


def _cause(error: Exception) -> str:
    """The library's errors about its settings name profiles and files, and no secret."""
    return (
        "the endpoint or the region is malformed" if isinstance(error, ValueError) else str(error)
    )
