"""Keeps the index in step with the drive: `scan` does it once, and `watch` until it is stopped."""
