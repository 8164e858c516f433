"""Writes a copy of a file with replacements in its text. Knows nothing of what is replaced.

`rewrite` shows the file's text to an `Editor`, as blocks like those of `extract`, and writes the
edits that it answers with into the copy. What the editor cannot be shown, such as a picture or a
macro, is left out of the copy and listed.
"""

from extractors.rewriting.copying import Rewritten, rewrite
from extractors.rewriting.edits import Edit, Editor, apply_edits, merged, with_edits

__all__ = ["Edit", "Editor", "Rewritten", "apply_edits", "merged", "rewrite", "with_edits"]
