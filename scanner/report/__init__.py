"""The audit report, as a page, a workbook, CSV or JSON."""

from scanner.report.destination import check_destination
from scanner.report.selection import Selection
from scanner.report.writing import write_report

__all__ = ["Selection", "check_destination", "write_report"]
