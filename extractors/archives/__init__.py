"""What archives and packages share: entries, and unpacking them within the limits."""
