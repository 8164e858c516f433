"""Who can read a file: its rights as rules, the accounts that they name, and the two combined."""
