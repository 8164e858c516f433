"""Writes the copy of a file that one person may be given: their data stays, and all else goes.

`words` marks what each word says about whom, and `mentions` tells the subject from other people.
`records` keeps the subject's rows, and `prose` their `sentences`, as far as any `unnamed` person.
`editor` removes what neither kept, and `copy` writes and checks the result.
"""
