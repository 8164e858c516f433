"""Tells which sign parts the folders of a path: a URL has slashes, even on Windows."""

import os
import re

URL_ROOT = re.compile(r"[a-z][a-z\d]+://[^/]*")


def separator_in(path: str) -> str:
    return "/" if os.sep == "/" or URL_ROOT.match(path) else os.sep
