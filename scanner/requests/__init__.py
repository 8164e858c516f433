"""Answers subject-access requests and measures breaches, from the index alone."""
