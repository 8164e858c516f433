"""The source for this machine's file system, with whatever is mounted on it."""
