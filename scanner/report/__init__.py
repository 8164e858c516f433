"""Writes the audit report and worklists from the index, as HTML, XLSX, CSV or JSON."""
