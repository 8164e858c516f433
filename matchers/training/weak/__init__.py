"""Weak supervision: labels for unlabelled text, from many imperfect voters. It needs no torch."""
