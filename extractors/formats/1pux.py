"""1Password's export, which is a ZIP archive of JSON and attachments with no encryption."""
# ruff: noqa: N999 (a reader is named after its format)

from extractors.formats.zip import read

__all__ = ["read"]
