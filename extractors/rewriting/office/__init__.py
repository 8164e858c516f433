"""What DOCX and XLSX copies share: their parts, and where text stands in their XML."""
