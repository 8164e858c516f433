"""Text to entities: words, the vertical, vertical matchers and the tagger."""
