"""The parts of a PDF, read through PDFium."""
