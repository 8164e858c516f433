"""Alerts: which changes raise one, and how it reaches a file, syslog or a webhook."""
