"""Bitmaps and drawings: their text, by OCR where need be, and their properties."""
