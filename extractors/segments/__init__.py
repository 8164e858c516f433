"""What HL7 version 2, X12 and EDIFACT share: tagged segments whose values go by position."""
