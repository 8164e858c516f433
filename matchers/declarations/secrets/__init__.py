"""Passwords, connection strings, private keys and well-known tokens."""

from matchers.declarations.secrets import passwords, tokens

MATCHERS = (
    tokens.WELL_KNOWN,
    tokens.LABELLED,
    passwords.IN_URL,
    passwords.ANNOUNCED,
    passwords.MENTIONED,
)
