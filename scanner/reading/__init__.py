"""Opens one file, searches it for personal data, and gives the facts that are stored of it."""
