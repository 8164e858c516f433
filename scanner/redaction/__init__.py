"""De-identification: copies of files, and text, with names and identifiers replaced.

For text whose spans are known, as before training, call `scanner.redaction.text.deidentified`.
"""
