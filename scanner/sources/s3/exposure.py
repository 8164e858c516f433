"""Tells whether an object is public. Who else can read it depends on IAM, and stays unknown.

It is public if a request without keys gets it. That weighs the bucket's policy, the ACL and the
blocks on public access of both bucket and account just as the store does, and needs no right.
"""

import errno
import time
from collections.abc import Sequence
from contextlib import suppress

from scanner.sources.audience import Exposure
from scanner.sources.protocol import Access
from scanner.sources.s3.bucket import Bucket, RefusedError

ANY_AWS_ACCOUNT = "http://acs.amazonaws.com/groups/global/AuthenticatedUsers"
KEPT_SECONDS = 60
SAMPLES_A_PAGE = 16


class PublicAccess:
    """Finds the exposure of one bucket's objects."""

    def __init__(self, bucket: Bucket) -> None:
        self._bucket = bucket
        self._is_blocked, self._gives_acls, self._known_until = False, True, 0.0

    def of(self, key: str) -> Access | None:
        """Give None for an object that is not there, or cannot be reached."""
        try:
            if self._blocks_all():
                return Access(None, Exposure.UNKNOWN.value)
            owner, is_public = self._read_acl(key)
            is_public = is_public or self._is_given_to_strangers(key)
        except OSError:
            return None
        return Access(owner, (Exposure.EVERYONE if is_public else Exposure.UNKNOWN).value)

    def of_page(self, keys: Sequence[str]) -> list[Access]:
        """Ask for all of a listing's page only if some are public, as each costs requests."""
        step = len(keys) // (SAMPLES_A_PAGE + 1) + 1
        found = list(self._bucket.threads.map(self.of, keys[::step]))
        has_public = any(each and each.audience == Exposure.EVERYONE for each in found)
        if step > 1 and (has_public or self._is_blocked):
            found = list(self._bucket.threads.map(self.of, keys))
        known = [each for each in found if each]
        return known if len(known) == len(keys) else []

    def refresh(self) -> None:
        """Ask for the bucket's own settings, which may spare a request for each object."""
        is_blocked = False
        with suppress(OSError):  # it needs a right of its own, and few other stores have it
            answer = self._bucket.ask("get_public_access_block", once=True)
            block = answer.get("PublicAccessBlockConfiguration", {})
            is_blocked = bool(block.get("IgnorePublicAcls") and block.get("RestrictPublicBuckets"))
        self._is_blocked, self._gives_acls = is_blocked, self._bucket.account.has_keys
        self._known_until = time.monotonic() + KEPT_SECONDS

    def _blocks_all(self) -> bool:
        if time.monotonic() > self._known_until:
            self.refresh()
        return self._is_blocked

    def _read_acl(self, key: str) -> tuple[str | None, bool]:
        """Give the owner, and whether anyone with an account of their own may read."""
        try:
            acl = self._bucket.ask("get_object_acl", Key=key) if self._gives_acls else {}
        except RefusedError as error:
            if error.errno == errno.ENOENT:
                raise
            acl, self._gives_acls = {}, False
        owner = acl.get("Owner", {})
        return owner.get("DisplayName") or owner.get("ID") or None, any(
            grant.get("Grantee", {}).get("URI") == ANY_AWS_ACCOUNT
            and grant.get("Permission") in ("READ", "FULL_CONTROL")
            for grant in acl.get("Grants", ())
        )

    def _is_given_to_strangers(self, key: str) -> bool:
        try:
            return "ETag" in self._bucket.ask("head_object", signed=False, Key=key)
        except RefusedError as error:
            if error.code.startswith("5"):  # which tells nothing
                raise
            return False
