"""Decides who is who among the names in a text, for counting people, `find` and `redact`.

`words` splits a name, `inflection` relates the forms of a word, and `resolver` says which names
are one person. The other modules apply that to a scan, to a search and to pseudonyms.
"""
