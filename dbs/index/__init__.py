"""The SQL index of results. Its views are public, and the tables under them private."""
