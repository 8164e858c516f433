"""Which format a file has. Its content decides; its ending settles only what is left open."""
