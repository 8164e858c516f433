"""Writes copies of files, or of a text, with names and identifiers replaced.

`run.redact` writes the copies. For each file, `value_detection` finds the values, `known_values`
finds them again wherever they recur, `substitution` says what takes their place, and `verification`
searches the copy. For a text whose spans are known, as before training, call `text.deidentified`.
"""
