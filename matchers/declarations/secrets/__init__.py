"""Passwords and their hashes, connection strings, private keys and well-known tokens."""

from matchers.declarations.secrets import cells, hashes, passwords, places, tokens

MATCHERS = (
    tokens.WELL_KNOWN,
    tokens.KEY_NUMBER,
    cells.KEY_NUMBER,
    tokens.LABELLED,
    hashes.BESIDE_ACCOUNT,
    passwords.IN_URL,
    places.IN_SURE_PLACE,
    places.IN_LIKELY_PLACE,
    cells.PASSWORD,
    cells.NAMED_VALUE,
    cells.NAMED_ELEMENT,
    passwords.ANNOUNCED,
    passwords.MENTIONED,
    cells.PASSPHRASE,
)
