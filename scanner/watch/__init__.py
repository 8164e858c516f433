"""The watcher. Events are hints, and a walk is the truth; both go through the code of `scan`."""
