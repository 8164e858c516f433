"""Records in any shape: which field and record each word is in, and what each field holds."""

from matchers.records.columns import Columns, find_columns
from matchers.records.model import Field, Group, Records, Table

__all__ = ["Columns", "Field", "Group", "Records", "Table", "find_columns"]
