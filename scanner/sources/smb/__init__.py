"""Reads the shares of a Windows or Samba server, with no mount."""
