"""The processes that read, and what they are asked and answer."""
