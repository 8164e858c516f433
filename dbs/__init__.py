"""The databases: static word tries in `lexicons`, and the SQL index of results in `index`."""
