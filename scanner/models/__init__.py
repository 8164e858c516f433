"""Measures detection and improves it: `evaluate`, `train`, `tune`, `adapt` and `scrub`."""
