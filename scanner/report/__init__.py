"""The audit report, as a page, a workbook, CSV or JSON."""
