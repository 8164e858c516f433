"""Splits an SQL script into the rows that it inserts and the text around them."""
