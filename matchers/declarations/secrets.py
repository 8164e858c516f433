"""Passwords, connection strings, private keys and well-known tokens."""

MATCHERS = ()
