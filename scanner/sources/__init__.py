"""The places that files come from: one protocol, and a package for each kind of place."""
