"""Outlook's items (mail, contacts, appointments), which MSG, PST and TNEF files all hold."""
