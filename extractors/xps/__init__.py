"""The parts, fonts and pages of XPS documents."""
