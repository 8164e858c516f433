"""The error that a user can mend."""


class UsageError(Exception):
    """A wrong path, option or setting. The message is one line, and names it."""
