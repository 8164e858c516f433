"""Rows of cells, from any format, to blocks that know their headers."""
