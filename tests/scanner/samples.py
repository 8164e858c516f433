"""Short invented texts, one for each level."""

from pathlib import Path

EXAMPLE_DRIVE = Path(__file__).parents[2] / "examples" / "drive"

NONE = "The pump is checked every week and the filter is changed in spring.\n"
LOW = "Minutes taken by Oliver Brandreth. The pump is checked every week.\n"
MEDIUM = """Tenant: Helen Marsh
Date of birth: 14 March 1986
Home address: 12 Alder Road, Leeds LS8 4QT
"""
CARD = "4539 1488 0343 6467"
HIGH = f"Helen Marsh pays by card number {CARD}.\n"
