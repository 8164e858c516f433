"""Reads an indexed file on demand, to show its findings in their context. Nothing is stored."""
