"""OpenDocument presentations."""

from extractors.formats.odf import read

__all__ = ["read"]
