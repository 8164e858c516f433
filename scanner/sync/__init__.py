"""Keeps the index true to the drive. A scan and a watcher share all of it."""
