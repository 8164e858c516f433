"""What every request of the app works with: the index, and the name that decisions carry."""

from dataclasses import dataclass
from typing import cast

from flask import current_app
from werkzeug.local import LocalProxy

from scanner.index import Index
from scanner.preview.reader import Previewer


@dataclass(frozen=True)
class Reviewer:
    index: Index
    author: str
    previewer: Previewer


reviewer = cast(Reviewer, LocalProxy(lambda: current_app.config["REVIEWER"]))
