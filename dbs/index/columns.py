"""Types of column that behave in PostgreSQL as plain ones do in SQLite."""

import sqlalchemy as sa

# Compared byte by byte, on which the ranges of paths and the order of every list depend.
TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
# A row's number, in 64 bits. SQLite makes them itself only for a column of type INTEGER.
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
