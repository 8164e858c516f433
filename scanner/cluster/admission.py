"""What a worker must show before it is sent the key."""

from extractors import installed_extras
from matchers.tagger.folder import SHIPPED_MODEL
from scanner.addresses import NEEDS_TLS, is_private
from scanner.cluster.likeness import code_prints, data_prints, first_difference
from scanner.cluster.line import Line, RefusedError
from scanner.keys import Key
from scanner.reading.jobs import OCR
from scanner.reading.ocr import why_no_ocr
from scanner.settings import Detection, Settings
from scanner.sources.protocol import Source
from scanner.sync.planning import LIMITS

SENT_SETTINGS = (*Detection.model_fields, *LIMITS, "workers", "ocr_memory", "read_rate")


class Admission:
    def __init__(self, settings: Settings, key: Key, source: Source, ocr: bool) -> None:
        self._key, self._source, self._ocr = key, source, ocr
        self._code, self._data = code_prints(), data_prints(settings)
        self._extras = installed_extras() - ({OCR} if why_no_ocr(settings) else set())
        self._stated = {name: getattr(settings, name) for name in SENT_SETTINGS}
        if settings.model == SHIPPED_MODEL:  # which lies wherever a worker has it installed
            del self._stated["model"]

    def admit(self, line: Line) -> int:
        """Gives the number of the worker's readers."""
        if not is_private(line.address):
            raise RefusedError(NEEDS_TLS)
        if file := first_difference(self._code, line.greet()):
            raise RefusedError(
                f"its Drivesift differs from this one in {file}; "
                "install the same, and start the worker again"
            )
        data, extras = line.call("describe", self._stated)
        if part := first_difference(self._data, data):
            raise RefusedError(f"its {part} differs from this machine's, or is missing")
        if lacking := self._extras - extras:
            raise RefusedError(f"it lacks drivesift[{','.join(sorted(lacking))}]")
        return int(line.call("open", self._key, self._source, self._ocr))
