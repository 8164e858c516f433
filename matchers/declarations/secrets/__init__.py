"""Passwords and their hashes, connection strings, private keys and well-known tokens."""

from matchers.declarations.secrets import cells, codes, hashes, passwords, places, tokens

MATCHERS = (
    tokens.WELL_KNOWN,
    tokens.KEY_NUMBER,
    cells.KEY_NUMBER,
    codes.TOTP_SEED,
    tokens.LABELLED,
    codes.RECOVERY_CODE,
    hashes.BESIDE_ACCOUNT,
    passwords.IN_URL,
    places.IN_SURE_PLACE,
    places.IN_LIKELY_PLACE,
    places.PASSPHRASE,
    cells.PASSWORD,
    cells.NAMED_VALUE,
    cells.NAMED_ELEMENT,
    passwords.ANNOUNCED,
    passwords.MENTIONED,
    cells.PASSPHRASE,
)
