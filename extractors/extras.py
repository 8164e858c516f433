"""The optional libraries, and the extra that installs each."""

from importlib.util import find_spec

_EXTRAS = {
    "cv2": "ocr",
    "onnx": "ocr",
    "rapidocr": "ocr",
    "pypff": "pst",
    "arro3": "parquet",
    "py7zr": "7z",
    "pydicom": "dicom",
    "pyreadstat": "statistics",
    "pyopenvba": "access",
    "cramjam": "iwork",
    "rars": "rar",
}


def installed_extras() -> frozenset[str]:
    """Told without importing any of their libraries."""
    missing = {extra for library, extra in _EXTRAS.items() if not find_spec(library)}
    return frozenset(_EXTRAS.values()) - missing


def extra_of(module: str) -> str | None:
    """
    >>> extra_of("arro3.io"), extra_of("lxml")
    ('parquet', None)
    """
    return _EXTRAS.get(module.partition(".")[0])
