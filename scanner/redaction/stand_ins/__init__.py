"""Realistic stand-ins, drawn by a key: one module for each sort of value."""
