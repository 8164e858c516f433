"""De-identification: copies of files, and text, with names and identifiers replaced.

`run.redact` writes copies. For each file, `survey` finds the values, `originals` finds them again
wherever they recur, `substitution` says what takes their place, and `checking` searches the copy.

For text whose spans are known, as before training, call `scanner.redaction.text.deidentified`.
"""
