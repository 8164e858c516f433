"""The share as the file system shows it: listing, opening, mounts and permissions."""
