"""The databases: static word tries in `lexicons`, and the SQL index of results in `index`.

`private_files` is here because the index needs it, as the packages above do.
"""
